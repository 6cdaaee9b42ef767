package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The separator and header of a CSV file, found by the look of its cells where no app names fields.
 *
 * @param header null if there is none
 * @param aboveData the last line of titles, header and units; 0 if there are none
 * @param usualCells how many cells most rows have
 */
record CsvOutline(Separator separator, @Nullable Row header, long aboveData, int usualCells) {
  /** A wrong separator cuts numbers out of other cells far more easily than times. */
  private static final int WEIGHT_OF_A_TIME = 3;

  private static final int WORDS_OF_A_LABELLED_VALUE = 2;

  /** The first rows under one separator. */
  private record Trial(Separator separator, List<Row> rows, int usualCells) {
    List<Row> usualRows() {
      return rows.stream().filter(row -> row.cells().size() == usualCells).toList();
    }

    long score() {
      return usualRows().stream()
          .flatMap(row -> row.cells().stream().limit(Sample.MAX_COLUMNS))
          .map(CellKind::of)
          .mapToLong(kind -> kind.isTime() ? WEIGHT_OF_A_TIME : kind.isValue() ? 1 : 0)
          .sum();
    }

    /** The columns in which at least half of the later rows have such a cell. */
    List<Integer> columnsOf(Predicate<CellKind> kind) {
      List<Row> usual = laterHalf(usualRows());
      return IntStream.range(0, Math.min(usualCells, Sample.MAX_COLUMNS))
          .filter(
              column ->
                  usual.stream().filter(row -> kind.test(CellKind.of(row.cell(column)))).count() * 2
                      >= usual.size())
          .boxed()
          .toList();
    }
  }

  static CsvOutline of(InputText text) {
    Trial best =
        Stream.concat(
                Separator.MARKS.stream(),
                Stream.of(Separator.SPACES_OUTSIDE_TIMES, Separator.WIDE_SPACES))
            .map(separator -> trial(text, separator))
            .max(
                Comparator.comparingLong(Trial::score)
                    .thenComparing(it -> it.usualCells() > 1 && !it.separator().isSpaces()))
            .orElseThrow();
    if (best.rows().isEmpty()) {
      throw new UnreadableInputException(text.name(), "the file has no rows; export it again");
    }
    return of(best);
  }

  /** How many cells a whole row has. */
  int width() {
    return header == null ? usualCells : header.filledWidth();
  }

  CsvLayout layoutFor(List<Field> fields, String file) {
    Header names = new Header(header == null ? new Row(0, "", List.of(), null) : header);
    return new CsvLayout(
        separator,
        aboveData,
        width(),
        OptionalInt.of(usualCells),
        fields.stream().map(field -> names.columnsOf(field, file)).toList());
  }

  private static Trial trial(InputText text, Separator separator) {
    CsvRows reader = new CsvRows(text.lines(), separator);
    List<Row> rows = new ArrayList<>();
    Row row;
    for (int i = 0; i < Table.ROWS_SEARCHED && (row = reader.next()) != null; i++) {
      if (row.fault() == null) {
        rows.add(row);
      }
    }
    List<Integer> widths = laterHalf(rows).stream().map(each -> each.cells().size()).toList();
    return new Trial(separator, rows, CsvLayout.commonest(widths));
  }

  /** Titles, header and units stand at the top, and may outnumber the rows of a small sample. */
  private static List<Row> laterHalf(List<Row> rows) {
    return rows.subList(rows.size() / 2, rows.size());
  }

  /** Of the rows above the data, the header has the most different words. */
  private static CsvOutline of(Trial trial) {
    List<Integer> times = trial.columnsOf(CellKind::isTime);
    List<Integer> telling = times.isEmpty() ? trial.columnsOf(CellKind::isValue) : times;
    if (telling.isEmpty()) {
      Row first = trial.usualRows().get(0);
      return new CsvOutline(trial.separator(), first, first.line(), trial.usualCells());
    }
    Predicate<Row> isData =
        row -> telling.stream().anyMatch(column -> CellKind.of(row.cell(column)).isValue());
    List<Row> rows = trial.rows();
    Row header = null;
    long aboveData = 0;
    // A title may hold the date of the export, so the data starts with two such rows.
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (!isData.test(row)) {
        aboveData = row.line();
        header = isBetterHeader(row, header, trial.usualCells()) ? row : header;
      } else if (i + 1 == rows.size() || isData.test(rows.get(i + 1))) {
        break;
      }
    }
    return new CsvOutline(trial.separator(), header, aboveData, trial.usualCells());
  }

  private static boolean isBetterHeader(Row row, @Nullable Row best, int usualCells) {
    if (usualCells > 1 && row.filledWidth() == 1) {
      return false;
    }
    if (best == null || (best.filledWidth() > usualCells && row.filledWidth() <= usualCells)) {
      return true;
    }
    // Lines like "Site, Berlin" stand above the header, and units below it.
    long words = countWords(row);
    return words > countWords(best)
        || (words == countWords(best) && words <= WORDS_OF_A_LABELLED_VALUE);
  }

  private static long countWords(Row row) {
    return row.cells().stream().filter(cell -> !cell.isEmpty()).distinct().count();
  }
}
