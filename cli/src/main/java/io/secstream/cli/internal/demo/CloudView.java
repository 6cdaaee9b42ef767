package io.secstream.cli.internal.demo;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A reading as the cloud has it, read back from Kafka. */
final class CloudView {
  private static final int BYTES_SHOWN = 16;

  private CloudView() {}

  /** The first reading that this device sent, as rows of a name, its bytes and their scheme. */
  static List<List<String>> firstReadingOf(String device, String stream, Deployment deployment) {
    DeviceContract contract = deployment.plan().source(stream).contract();
    EncryptedReading reading =
        fetch(deployment.enrol(device, stream).pseudonym(), contract, deployment);
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("sender", hex(reading.getDevice()), "a pseudonym"));
    rows.add(
        List.of(
            contract.timeField(),
            Instant.ofEpochMilli(reading.getPaneStartMillis()).toString(),
            "rounded down to " + contract.pane().toSeconds() + " seconds"));
    for (int i = 0; i < reading.getColumnsCount(); i++) {
      Column column = contract.columns().get(i);
      String field =
          column instanceof Column.Packed packed
              ? packed.slots().get(0).field()
              : ((Column.Single) column).field();
      ByteString bytes = reading.getColumns(i);
      Scheme scheme = column.key().scheme();
      rows.add(
          column instanceof Column.Single single && scheme == Scheme.PLAIN
              ? List.of(
                  field,
                  single.codec().decode(bytes.toByteArray()).toText(ZoneOffset.UTC),
                  "public")
              : List.of(field, hex(bytes), scheme.label() + ", " + bytes.size() + " bytes"));
    }
    return rows;
  }

  private static EncryptedReading fetch(
      ByteString pseudonym, DeviceContract contract, Deployment deployment) {
    List<EncryptedReading> sent = new ArrayList<>();
    int partition = Envelopes.partitionOf(pseudonym, contract.topic().partitions());
    try (TopicReader reader = new TopicReader(deployment.kafka(), contract.topic(), partition)) {
      reader.readToEnd(
          (key, value) ->
              sent.add(
                  Format.ENVELOPE
                      .parse(requireNonNull(value), Envelope.parser(), Envelope::getVersion)
                      .getReading()));
    }
    return sent.stream()
        .filter(reading -> reading.getDevice().equals(pseudonym))
        .findFirst()
        .orElseThrow();
  }

  private static String hex(ByteString bytes) {
    String digits =
        HexFormat.of().formatHex(bytes.toByteArray(), 0, Math.min(BYTES_SHOWN, bytes.size()));
    return bytes.size() > BYTES_SHOWN ? digits + "..." : digits;
  }
}
