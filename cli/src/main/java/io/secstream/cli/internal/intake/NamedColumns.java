package io.secstream.cli.internal.intake;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Finds the layout of a CSV file by its header. */
final class NamedColumns {
  private NamedColumns() {}

  /**
   * A row that may be the header.
   *
   * @param found how many of the names it has
   * @param rowsAsWide how many of the rows below have its number of cells
   */
  private record Candidate(Separator separator, Header header, long found, long rowsAsWide) {
    /** The best has the most names, then stands first; with no names, the widest is shown. */
    static final Comparator<Candidate> RANK =
        Comparator.comparingLong(Candidate::found)
            .thenComparingLong(it -> it.found > 0 ? -it.header.row().line() : 0)
            .thenComparingLong(it -> it.found > 0 ? it.rowsAsWide : 0)
            .thenComparingInt(it -> it.header.row().filledWidth());
  }

  static CsvLayout detect(InputText text, FileFields wanted) {
    List<String> names = wanted.names();
    Candidate best = best(text, names);
    Header header = best.header();
    Row row = header.row();
    if (best.found() < names.size()) {
      String fault = row.fault();
      throw new MissingColumnsException(
          text.name() + ", line " + row.line(),
          fault != null ? fault : describeMissing(header, names),
          header.describeMissing(names));
    }
    List<List<Integer>> columns =
        wanted.fields().stream().map(field -> header.columnsOf(field, text.name())).toList();
    int needed =
        CsvLayout.neededWidth(
            text.name(), wanted.fields(), columns, row.line(), row.cells().size());
    return new CsvLayout(
        best.separator(),
        row.line(),
        Math.max(row.filledWidth(), needed),
        best.rowsAsWide() > 0 ? OptionalInt.of(row.cells().size()) : OptionalInt.empty(),
        columns);
  }

  /** Names hold spaces too, so spaces are the separator only if nothing else finds a name. */
  private static Candidate best(InputText text, List<String> names) {
    Candidate marked =
        bestOf(Separator.MARKS, text, names)
            .orElseThrow(
                () ->
                    new UnreadableInputException(
                        text.name(), "the file is empty; export it again"));
    return marked.found() > 0
        ? marked
        : bestOf(Separator.RUNS_OF_SPACES, text, names).filter(it -> it.found > 0).orElse(marked);
  }

  private static Optional<Candidate> bestOf(
      List<Separator> separators, InputText text, List<String> names) {
    return separators.stream()
        .flatMap(separator -> bestUnder(separator, text, names))
        .max(Candidate.RANK);
  }

  private static Stream<Candidate> bestUnder(
      Separator separator, InputText text, List<String> names) {
    CsvRows rows = new CsvRows(text.lines(), separator);
    Candidate best = null;
    Row row;
    for (int i = 0; i < Table.ROWS_SEARCHED && (row = rows.next()) != null; i++) {
      Header header = new Header(row);
      long found = header.countFound(names);
      if (found == names.size()) {
        return Stream.of(new Candidate(separator, header, found, countAsWide(row, rows)));
      }
      Candidate candidate = new Candidate(separator, header, found, 0);
      if (best == null || Candidate.RANK.compare(candidate, best) > 0) {
        best = candidate;
      }
    }
    return Stream.ofNullable(best);
  }

  private static long countAsWide(Row header, CsvRows below) {
    long count = 0;
    Row row;
    for (int i = 0; i < Table.ROWS_SEARCHED && (row = below.next()) != null; i++) {
      count += row.cells().size() == header.cells().size() ? 1 : 0;
    }
    return count;
  }

  private static String describeMissing(Header header, List<String> names) {
    return "there is no column named %s. %s"
        .formatted(
            header.describeMissing(names),
            header.row().filledWidth() == 1
                ? "Columns must be separated by " + Separator.ALL_IN_WORDS
                : "Set the field's `column` to a name, or to a number if there is no header");
  }
}
