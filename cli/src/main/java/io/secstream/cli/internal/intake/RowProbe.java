package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells data from titles and headers before the file's spellings are known. */
final class RowProbe {
  private static final Pattern STARTS_AS_NUMBER = Pattern.compile("\\s*[-+.]?\\d");

  private final List<Field> fields;
  private final boolean hasTime;
  private final List<List<Integer>> columns;
  private final List<FieldReader> readers;

  /** The fields that tell: the time, or without one all that are not free text. */
  private final List<Integer> telling;

  RowProbe(FileFields wanted, List<List<Integer>> columns) {
    this.fields = wanted.fields();
    this.hasTime = wanted.time() != null;
    this.columns = columns;
    DecimalMark unused = new DecimalMark(DecimalMark.Custom.EITHER);
    this.readers = fields.stream().map(f -> new FieldReader(f, unused, wanted)).toList();
    this.telling =
        hasTime
            ? List.of(wanted.timeIndex())
            : IntStream.range(0, fields.size()).filter(i -> !isText(i)).boxed().toList();
  }

  /** Whether a row of data has more than free text. In a table all else may be NULL. */
  boolean needsValues() {
    return hasTime;
  }

  /** Whether every telling cell that is filled has the look of its field's values. */
  boolean fits(Row row) {
    return telling.isEmpty()
        ? !namesAField(row)
        : telling.stream().anyMatch(i -> resembles(row, i))
            && telling.stream().allMatch(i -> resembles(row, i) || isNull(row, i));
  }

  /** Whether anything in the row has the look of a value, so that it could be a bad row of data. */
  boolean hasAnyValue(Row row) {
    return telling.stream().anyMatch(i -> resembles(row, i))
        || IntStream.range(0, fields.size())
            .anyMatch(
                i ->
                    !isText(i)
                        && fields.get(i).type() != FieldType.ENUM
                        && STARTS_AS_NUMBER.matcher(row.joined(columns.get(i))).lookingAt());
  }

  /** Whether a row with no value has words where the values should be. */
  boolean hasLabels(Row row) {
    return telling.isEmpty() ? namesAField(row) : telling.stream().anyMatch(i -> !isNull(row, i));
  }

  private boolean namesAField(Row row) {
    return IntStream.range(0, fields.size())
        .anyMatch(
            i -> Header.key(row.joined(columns.get(i))).equals(Header.key(fields.get(i).name())));
  }

  private boolean resembles(Row row, int field) {
    return readers.get(field).resembles(row.joined(columns.get(field)));
  }

  private boolean isNull(Row row, int field) {
    return readers.get(field).isNull(row.joined(columns.get(field)));
  }

  private boolean isText(int field) {
    return FieldReader.isText(fields.get(field));
  }
}
