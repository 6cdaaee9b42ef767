package io.secstream.history.internal.query;

import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.logical.RowSheets;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.history.internal.keys.HistoryKeys;
import io.secstream.history.internal.keys.ReadingKeys;
import io.secstream.history.internal.keys.ResultCipher;
import io.secstream.history.internal.keys.ResultKey;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.KeptRow;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ResultField;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.protocol.internal.wire.SummedGroup;
import io.secstream.protocol.internal.wire.SummedGroups;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Opens what the service sends of one part. Whatever is damaged throws {@link
 * InvalidCiphertextException}.
 */
interface PartOpener {
  /** Gives an entry's value of each of the layout's fields. */
  Function<Layout.Stored, Value> open(EncryptedReading entry);

  /** The slots of each sum of each group, in their order. */
  List<List<Value>> totals(SummedGroups groups, List<Integer> columns);

  static PartOpener of(Part part, HistoryKeys keys) {
    return part.hasResults()
        ? new OfResults(part, keys.ofResults(part))
        : new OfReadings(keys.ofReadings(part));
  }

  /** Opens only the columns that are asked for. */
  record OfReadings(ReadingKeys keys) implements PartOpener {
    @Override
    public Function<Layout.Stored, Value> open(EncryptedReading entry) {
      return field -> keys.opener().open(entry, field.column());
    }

    @Override
    public List<List<Value>> totals(SummedGroups groups, List<Integer> columns) {
      List<SumCell> sums = new ArrayList<>();
      for (SummedGroup group : groups.getGroupsList()) {
        for (int i = 0; i < group.getSumsCount(); i++) {
          sums.add(
              SumCell.newBuilder()
                  .setColumn(columns.get(i))
                  .setKeySet(keys.keySet())
                  .setData(group.getSums(i))
                  .setAdded(group.getEntries())
                  .build());
        }
      }
      return keys.opener().totals(sums, groups.getPackedList());
    }
  }

  /** A result that failed in the stream fails whatever reads it here. */
  record OfResults(Part part, ResultKey key) implements PartOpener {
    @Override
    public Function<Layout.Stored, Value> open(EncryptedReading entry) {
      KeptRow row = key.open(part, entry);
      if (row.hasFailure()) {
        throw new InvalidCiphertextException("a result had failed: " + row.getFailure());
      }
      Map<String, Value> values =
          new HashMap<>(Map.of(RowSheets.TIME, new Value.Time(ResultCipher.timeOf(row))));
      for (int i = 0; i < row.getValuesCount(); i++) {
        values.put(part.getResults().getFields(i).getName(), Literals.fromWire(row.getValues(i)));
      }
      return field -> requireNonNull(values.get(field.name()));
    }

    @Override
    public List<List<Value>> totals(SummedGroups groups, List<Integer> columns) {
      List<ResultField> summed = ResultColumns.summedFields(part.getResults());
      List<List<Value>> totals = new ArrayList<>();
      for (SummedGroup group : groups.getGroupsList()) {
        for (int i = 0; i < group.getSumsCount(); i++) {
          totals.add(
              key.totalOf(
                  group.getSums(i),
                  group.getEntries(),
                  summed.get(columns.get(i) - ResultColumns.FIRST_SUM).getScale()));
        }
      }
      return totals;
    }
  }
}
