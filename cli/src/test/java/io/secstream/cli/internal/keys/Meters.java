package io.secstream.cli.internal.keys;

import static java.util.stream.Collectors.joining;

import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.KafkaTransport;
import io.secstream.device.internal.Outgoing;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.kafka.AppWriter;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** An app of meters on the embedded engine, whose watermark a test moves by hand. */
final class Meters implements AutoCloseable {
  static final String HOURLY =
      """
        hourly: |
          SELECT window_start, meter, SUM(kw) AS total
          FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
          GROUP BY window_start, window_end, meter
      """;

  private static final Instant MIDNIGHT = Instant.parse("2025-01-06T00:00:00Z");
  private static final AtomicInteger APPS = new AtomicInteger();

  final Deployment deployment;
  private final AppWriter writer;
  private final ResultReader reader;
  private final Map<List<Object>, Result> latest = new LinkedHashMap<>();

  Meters(Deployment deployment) {
    this.deployment = deployment;
    deployment.start();
    writer = new AppWriter(deployment.kafka());
    reader = deployment.results();
  }

  /** An app with a new name, the streams readings and offers, and the table prices. */
  static String app(String queries) {
    return """
        name: meters-%d
        streams:
          readings:
            device: meter
            time: ts
            lateness: 0s
            fields:
              meter: {type: string, sensitivity: low}
              ts: {type: timestamp}
              kw: {type: int, min: -1000, max: 1000}
          offers:
            device: meter
            time: ts
            lateness: 0s
            fields:
              meter: {type: string, sensitivity: low}
              ts: {type: timestamp}
              kw: {type: int, min: -1000, max: 1000}
        tables:
          prices:
            fields:
              meter: {type: string, sensitivity: low, unique: true}
              price: {type: int, min: 0, max: 100}
        queries:
        """
            .formatted(APPS.incrementAndGet())
        + queries;
  }

  static Instant minute(int minute) {
    return MIDNIGHT.plusSeconds(60L * minute);
  }

  static Map<String, Object> reading(String meter, int minute, int kw) {
    return Map.of("meter", meter, "ts", minute(minute), "kw", kw);
  }

  /** Encrypts a reading from a stored bundle, as a device without a network would. */
  static Outgoing encrypt(DeviceBundle bundle, int minute, int kw) {
    DeviceContract contract = bundle.contracts().get(0);
    return Draft.encrypt(
            List.of(
                new StreamEncryptor(bundle, contract, new SharedCiphers())
                    .draft(contract.inFieldOrder(reading(bundle.name(), minute, kw)))))
        .get(0);
  }

  void send(Outgoing... records) throws IOException {
    try (KafkaTransport transport = new KafkaTransport(deployment.kafka().settings())) {
      Stream.of(records).forEach(transport::send);
      transport.flush();
    }
  }

  void price(String meter, int price) {
    deployment.publish(
        "prices", List.of(List.of(Value.from(meter), Value.from(price))), Long.MIN_VALUE);
  }

  /** Returns once the results have got there. */
  void advanceTo(int minute) {
    long time = minute(minute).toEpochMilli();
    writer.markAll(deployment.plan(), deployment.ingressKey(), Envelopes.watermark(time));
    reader.readUntil(() -> reader.watermarkMillis() >= time, this::take);
  }

  Tally end() {
    writer.markAll(deployment.plan(), deployment.ingressKey(), Envelopes.end());
    reader.readUntil(reader::hasEnded, this::take);
    return reader.tally();
  }

  void awaitRow(String node, String row) {
    reader.readUntil(() -> rows(node).contains(row), this::take);
  }

  /** With times as minutes since midnight. */
  List<String> rows(String node) {
    return latest.values().stream()
        .filter(result -> result.node().equals(node))
        .map(
            result ->
                result.failure() != null
                    ? "failed"
                    : result.values().stream().map(Meters::text).collect(joining(" ")))
        .toList();
  }

  /** All of a device's readings that Kafka has, in order. */
  List<EncryptedReading> sentBy(DeviceBundle device) {
    Topic topic = deployment.plan().contract("readings").topic();
    List<EncryptedReading> sent = new ArrayList<>();
    try (TopicReader log =
        new TopicReader(
            deployment.kafka(),
            topic,
            Envelopes.partitionOf(device.pseudonym(), topic.partitions()))) {
      log.readToEnd(
          (key, value) ->
              sent.add(
                  Format.ENVELOPE
                      .parse(value, Envelope.parser(), Envelope::getVersion)
                      .getReading()));
    }
    return sent.stream().filter(reading -> reading.getDevice().equals(device.pseudonym())).toList();
  }

  @Override
  public void close() {
    writer.close();
    reader.close();
    deployment.stop();
  }

  private void take(Result result) {
    latest.put(List.of(result.node(), result.windowStartMillis(), result.key()), result);
  }

  private static String text(Value value) {
    return value instanceof Value.Time time
        ? Long.toString(
            Duration.between(MIDNIGHT, Instant.ofEpochMilli(time.epochMillis())).toMinutes())
        : value.toText(ZoneOffset.UTC);
  }
}
