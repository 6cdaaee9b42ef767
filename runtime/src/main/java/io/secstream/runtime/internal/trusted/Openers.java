package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.protocol.internal.wire.TableRow;
import io.secstream.runtime.internal.query.Opened;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.table.Editions;
import io.secstream.runtime.internal.table.Recent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decrypts what the cloud sends for queries, whose cells may be of a stream or of a table. */
final class Openers {
  private static final int CELLS_KEPT = 20_000;

  private record Seen(String stream, SingleCell cell) {}

  private final Recent<Seen, Value> seen = new Recent<>(CELLS_KEPT);
  private final Plan plan;
  private final Map<String, Opener> byName = new HashMap<>();

  Openers(Plan plan, TrustedKeys keys) {
    this.plan = plan;
    plan.contracts().forEach(contract -> byName.put(contract.stream(), new Opener(contract, keys)));
  }

  Opener of(String name) {
    Opener opener = byName.get(name);
    if (opener == null) {
      throw Format.STAGE_RECORD.malformed("the cloud runs another plan than the trusted tier");
    }
    return opener;
  }

  long decryptions() {
    return byName.values().stream().mapToLong(Opener::decryptions).sum();
  }

  /** Drops all that was made from keys, or opened with them. */
  void forgetKeys() {
    seen.clear();
    byName.values().forEach(opener -> opener.sums().forgetKeys());
  }

  Opened open(String stream, Partial partial) {
    List<String> failures = new ArrayList<>(0);
    List<@Nullable Value> cells =
        open(
            stream,
            Stream.concat(partial.getKeysList().stream(), partial.getExtremesList().stream()),
            failures);
    List<@Nullable List<Value>> sums = new ArrayList<>();
    for (SumCell sum : partial.getSumsList()) {
      try {
        sums.add(of(stream).sums().values(sum));
      } catch (DamagedCiphertextException e) {
        sums.add(null);
        failures.add(String.valueOf(e.getMessage()));
      }
    }
    return new Opened(
        partial.getWindowStartMillis(),
        partial.getReadings(),
        cells,
        sums,
        failures.isEmpty() ? null : failures.get(0),
        partial.hasEditionsBelow() ? partial.getEditionsBelow() : Editions.ALL,
        partial.hasDueMillis() ? partial.getDueMillis() : Watermarks.NONE);
  }

  Opened open(String stream, Row row) {
    List<String> failures = new ArrayList<>(0);
    List<@Nullable Value> cells =
        open(stream, row.getCellsList().stream().map(Cell::getSingle), failures);
    return new Opened(
        row.getTimeMillis(),
        1,
        cells,
        List.of(),
        failures.isEmpty() ? null : failures.get(0),
        row.hasEditionsBelow() ? row.getEditionsBelow() : Editions.ALL,
        Watermarks.NONE);
  }

  /** The values of a table's row, in its contract's order. Those that are not sent are NULL. */
  List<Value> open(String table, TableRow row) {
    DeviceContract contract = plan.contract(table);
    EncryptedReading reading =
        Format.ENVELOPE
            .parse(row.getEnvelope().toByteArray(), Envelope.parser(), Envelope::getVersion)
            .getReading();
    if (reading.getContract() != of(table).contractId()
        || reading.getColumnsCount() != contract.columns().size()) {
      throw new StageException(
          "table '" + table + "' was published for another plan; publish it again");
    }
    List<Value> values =
        new ArrayList<>(
            Collections.nCopies(
                contract.fields().size() + contract.derivation().fields().size(), Value.ofNull()));
    SingleCell.Builder cell =
        SingleCell.newBuilder()
            .setKeySet(reading.getKeySet())
            .setDevice(reading.getDevice())
            .setBoot(reading.getBoot())
            .setSequence(reading.getSequence());
    for (int place = 0; place < reading.getColumnsCount(); place++) {
      if (contract.columns().get(place) instanceof Column.Single column
          && column.key().scheme() != Scheme.SEARCH) {
        try {
          values.set(
              contract.indexOf(column.field()),
              of(table).open(cell.setColumn(place).setData(reading.getColumns(place)).build()));
        } catch (DamagedCiphertextException e) {
          throw new StageException(
              "table '" + table + "' is damaged: " + e.getMessage() + "; publish it again", e);
        }
      }
    }
    return values;
  }

  private List<@Nullable Value> open(
      String stream, Stream<SingleCell> cells, List<String> failures) {
    List<@Nullable Value> values = new ArrayList<>();
    cells.forEachOrdered(
        cell -> {
          try {
            values.add(cell.getData().isEmpty() ? Value.ofNull() : open(stream, cell));
          } catch (DamagedCiphertextException e) {
            // No device is NULL, so a false name fails a group of its own instead of all groups.
            values.add(e instanceof FalseNameException ? Value.ofNull() : null);
            failures.add(String.valueOf(e.getMessage()));
          }
        });
    return values;
  }

  /** A key or a table's value comes again in every window. A reading's random cell never does. */
  Value open(String stream, SingleCell cell) throws DamagedCiphertextException {
    if (cell.getTable().isEmpty() && !cell.getDevice().isEmpty()) {
      return of(stream).open(cell);
    }
    return seen.get(
        new Seen(stream, cell),
        () -> of(cell.getTable().isEmpty() ? stream : cell.getTable()).open(cell));
  }
}
