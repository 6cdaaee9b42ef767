package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the layout of a CSV file whose fields all go by number, so that it needs no header. */
final class NumberedColumns {
  private final InputText text;
  private final List<Field> fields;
  private final List<List<Integer>> columns;
  private final int lastColumn;
  private final RowProbe probe;

  /**
   * What the first rows look like under one separator.
   *
   * @param fitting how many of them look like data
   * @param whole how many of those reach to the last field
   * @param sample the first that looks like data, or else the first of all
   */
  private record Trial(
      Separator separator, int fitting, int whole, int usualWidth, @Nullable Row sample) {}

  private NumberedColumns(InputText text, FileFields wanted) {
    this.text = text;
    this.fields = wanted.fields();
    this.columns =
        fields.stream()
            .map(field -> field.column().numbers().stream().map(number -> number - 1).toList())
            .toList();
    this.lastColumn = columns.stream().mapToInt(Collections::max).max().orElse(0);
    this.probe = new RowProbe(wanted, columns);
  }

  static CsvLayout detect(InputText text, FileFields wanted) {
    return new NumberedColumns(text, wanted).layout();
  }

  private CsvLayout layout() {
    Trial best = bestTrial();
    Row sample = best.sample();
    if (sample == null) {
      throw new UnreadableInputException(text.name(), "the file has no rows; export it again");
    }
    int needed =
        CsvLayout.neededWidth(text.name(), fields, columns, sample.line(), best.usualWidth());
    if (best.separator().isSpaces()) {
      requireWholeTimes(sample);
    }
    Row above = lastAboveData(best);
    OptionalInt usual = OptionalInt.of(best.usualWidth());
    if (above == null) {
      return new CsvLayout(best.separator(), 0, best.usualWidth(), usual, columns);
    }
    // Between spaces a header's words need not be as many as the columns.
    boolean givesWidth = above.filledWidth() >= needed && !best.separator().isSpaces();
    int width = givesWidth ? above.filledWidth() : best.usualWidth();
    return new CsvLayout(best.separator(), above.line(), width, usual, columns);
  }

  /** Cells hold spaces too, so spaces are the separator only if they fit far more rows. */
  private Trial bestTrial() {
    Trial marked =
        Separator.MARKS.stream()
            .map(this::trial)
            .max(
                Comparator.comparingInt(Trial::whole)
                    .thenComparingInt(Trial::fitting)
                    .thenComparingInt(Trial::usualWidth))
            .orElseThrow();
    Trial spaced = trial(Separator.SPACES);
    return spaced.whole() > 2 * marked.whole() ? spaced : marked;
  }

  private Trial trial(Separator separator) {
    List<Integer> widths = new ArrayList<>();
    List<Integer> fittingWidths = new ArrayList<>();
    Row sample = null;
    CsvRows rows = new CsvRows(text.lines(), separator);
    Row row;
    for (int i = 0; i < Table.ROWS_SEARCHED && (row = rows.next()) != null; i++) {
      if (row.fault() == null) {
        boolean fits = probe.fits(row);
        sample = sample == null || (fits && fittingWidths.isEmpty()) ? row : sample;
        widths.add(row.cells().size());
        if (fits) {
          fittingWidths.add(row.cells().size());
        }
      }
    }
    int whole = (int) fittingWidths.stream().filter(width -> width > lastColumn).count();
    int usualWidth = CsvLayout.commonest(fittingWidths.isEmpty() ? widths : fittingWidths);
    return new Trial(separator, fittingWidths.size(), whole, usualWidth, sample);
  }

  /** A date whose time of day is a column of its own would pass for midnight. */
  private void requireWholeTimes(Row row) {
    for (int i = 0; i < fields.size(); i++) {
      List<Integer> own = columns.get(i);
      int next = own.get(own.size() - 1) + 1;
      if (fields.get(i).type() == FieldType.TIMESTAMP
          && Separator.continuesTime(row.joined(own), row.cell(next))) {
        String numbers =
            Stream.concat(own.stream(), Stream.of(next))
                .map(column -> String.valueOf(column + 1))
                .collect(Collectors.joining(", "));
        throw new UnreadableInputException(
            text.name(),
            row.line(),
            ("%s: the time goes on in column %d, since each space starts a column; set the field's"
                    + " `column` to [%s], and count the later columns likewise")
                .formatted(fields.get(i).name(), next + 1, numbers));
      }
    }
  }

  /** The header or last title; null if there is none. What could be a bad reading is neither. */
  private @Nullable Row lastAboveData(Trial trial) {
    CsvRows rows = new CsvRows(text.lines(), trial.separator());
    Row last = null;
    Row row;
    for (int i = 0; i < Table.ROWS_SEARCHED && (row = rows.next()) != null; i++) {
      if (row.fault() != null || probe.hasAnyValue(row) || probe.fits(row)) {
        break;
      }
      boolean isTitle =
          row.cells().size() < trial.usualWidth()
              || (row.filledWidth() == 1 && trial.usualWidth() > 1 && probe.needsValues());
      if (!isTitle) {
        return probe.hasLabels(row) ? row : last;
      }
      last = row;
    }
    return last;
  }
}
