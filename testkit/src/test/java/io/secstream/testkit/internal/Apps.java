package io.secstream.testkit.internal;

import com.google.protobuf.ByteString;
import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.api.SecVertex;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Small apps for the tests of this package. */
final class Apps {
  static final String STREAM = "readings";
  static final Instant TEN = Instant.parse("2024-05-01T10:00:00Z");

  private Apps() {}

  static StreamSchema.Builder meters(Sensitivity meter, Sensitivity street, Sensitivity kw) {
    return StreamSchema.builder(STREAM)
        .device(Field.string("meter").withSensitivity(meter))
        .time(Field.timestamp("ts"))
        .field(Field.string("street").withSensitivity(street))
        .field(Field.decimal("kw", 2).withRange(-100, 100).withSensitivity(kw))
        .field(Field.integer("pulses"))
        .lateness(Duration.ofMinutes(5));
  }

  static StreamSchema.Builder meters() {
    return meters(Sensitivity.LOW, Sensitivity.LOW, Sensitivity.HIGH);
  }

  static String tumble(String select, String interval, String... keys) {
    return "SELECT %s FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL %s)) GROUP BY window_start, window_end%s"
        .formatted(
            select,
            interval,
            Arrays.stream(keys).map(key -> ", " + key).collect(Collectors.joining()));
  }

  static SecTopology query(StreamSchema.Builder stream, String sql) {
    return SecTopology.builder("test").stream(stream.build()).query("q", sql).build();
  }

  static SecTopology vertex(
      StreamSchema.Builder stream, Class<? extends SecVertex> type, Grouping grouping) {
    return SecTopology.builder("test").stream(stream.build()).vertex("v", type, grouping).build();
  }

  static PlanDriver drive(SecTopology topology) {
    return new PlanDriver(topology, CompileOptions.defaults().withPartitions(3), 1, 7);
  }

  /** A reading so many minutes after ten. A null {@code kw} is NULL. */
  static Map<String, Object> reading(String meter, long minute, Number kw) {
    Map<String, Object> reading = new HashMap<>();
    reading.put("meter", meter);
    reading.put("street", "Elm Row");
    reading.put("ts", at(minute));
    reading.put("kw", kw);
    return reading;
  }

  static Map<String, Object> with(Map<String, Object> reading, String field, Object value) {
    reading.put(field, value);
    return reading;
  }

  static Instant at(long minute) {
    return TEN.plus(Duration.ofMinutes(minute));
  }

  /** The same record with its reading changed, and tagged as if its sender had made it so. */
  static Outgoing altered(
      PlanDriver driver, Outgoing record, Consumer<EncryptedReading.Builder> change) {
    EncryptedReading.Builder reading = readingOf(record).toBuilder();
    change.accept(reading);
    DeviceContract contract =
        driver.plan().contracts().stream()
            .filter(each -> each.topic().name().equals(record.topic()))
            .findAny()
            .orElseThrow();
    TagKey key = driver.ingressKey().forSenderOf(contract, reading);
    return withBytes(record, ByteString.copyFrom(key.tag(Envelopes.reading(reading))));
  }

  static Outgoing withBytes(Outgoing record, ByteString bytes) {
    return new Outgoing(record.topic(), record.partition(), bytes);
  }

  static EncryptedReading readingOf(Outgoing record) {
    return Format.ENVELOPE
        .parse(record.envelope().toByteArray(), Envelope.parser(), Envelope::getVersion)
        .getReading();
  }
}
