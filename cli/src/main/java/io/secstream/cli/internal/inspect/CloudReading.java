package io.secstream.cli.internal.inspect;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * A reading as Kafka stores it, with the names that its contract gives its columns.
 *
 * @param sender the device's pseudonym
 * @param lastBits the last 16 of its last column, as a number
 */
public record CloudReading(
    long arrivalMillis,
    String sender,
    long paneStartMillis,
    long keySet,
    List<Cell> cells,
    int lastBits) {
  private static final int BYTES_SHOWN = 16;

  /** One column: the fields in it, what is stored, and in which form. */
  public record Cell(String fields, String stored, String form) {}

  /** Empty for a mark, and for a record that fits none of the app's contracts. */
  public static Optional<CloudReading> of(Plan plan, String stream, TopicReader.Entry record) {
    ByteString value = record.value();
    if (value == null) {
      return Optional.empty();
    }
    try {
      EncryptedReading reading =
          Format.ENVELOPE
              .parse(value.toByteArray(), Envelope.parser(), Envelope::getVersion)
              .getReading();
      return plan.versions().stream()
          .filter(version -> version.hasSource(stream))
          .map(version -> version.source(stream).contract())
          .filter(
              contract ->
                  contract.columns().size() == reading.getColumnsCount()
                      && Contracts.id(contract) == reading.getContract())
          .findFirst()
          .map(contract -> of(contract, reading, record.timeMillis()));
    } catch (FormatException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** As {@link #sender} shows it. */
  public static String hex(ByteString bytes) {
    String digits =
        HexFormat.of().formatHex(bytes.toByteArray(), 0, Math.min(BYTES_SHOWN, bytes.size()));
    return bytes.size() > BYTES_SHOWN ? digits + "..." : digits;
  }

  private static CloudReading of(
      DeviceContract contract, EncryptedReading reading, long arrivalMillis) {
    List<Cell> cells = new ArrayList<>();
    ByteString last = ByteString.EMPTY;
    for (Column column : contract.columns()) {
      last = reading.getColumns(cells.size());
      cells.add(cellOf(column, contract.schemeInForce(column), last));
    }
    return new CloudReading(
        arrivalMillis,
        hex(reading.getDevice()),
        reading.getPaneStartMillis(),
        reading.getKeySet(),
        cells,
        new BigInteger(1, last.substring(Math.max(0, last.size() - Short.BYTES)).toByteArray())
            .intValue());
  }

  private static Cell cellOf(Column column, Scheme scheme, ByteString bytes) {
    String form = scheme.label() + ", " + bytes.size() + " bytes";
    if (column instanceof Column.Packed packed) {
      return new Cell(
          String.join(", ", packed.slots().stream().map(Slot::field).distinct().toList()),
          hex(bytes),
          form);
    }
    Column.Single single = (Column.Single) column;
    return scheme == Scheme.PLAIN
        ? new Cell(
            single.field(),
            single.codec().decode(bytes.toByteArray()).toText(ZoneOffset.UTC),
            "public")
        : new Cell(single.field(), hex(bytes), form);
  }
}
