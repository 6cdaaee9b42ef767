package io.secstream.cli.internal.intake;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.secstream.cli.internal.intake.Lines.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Splits lines into rows and cells. The parser gets one row at a time, so that the row's text is
 * known, and so that a stray quote costs its own line and not those after it.
 */
final class CsvRows {
  static final int MAX_LINES = 100;
  static final int MAX_CELLS = 20_000;

  private static final String QUOTE_MEND =
      "; put the whole cell in quotes, and double each quote in it";
  private static final String UNCLOSED = "a quote is opened and not closed" + QUOTE_MEND;

  private final Lines lines;
  private final Separator separator;
  private final Predicate<Row> looksLikeData;
  private final CsvReader.CsvReaderBuilder parser;

  CsvRows(Lines lines, Separator separator) {
    this(lines, separator, row -> false);
  }

  /** {@code looksLikeData} tells lines that are rows of their own from those of one long cell. */
  CsvRows(Lines lines, Separator separator, Predicate<Row> looksLikeData) {
    this.lines = lines;
    this.separator = separator;
    this.looksLikeData = looksLikeData;
    this.parser =
        CsvReader.builder()
            .fieldSeparator(separator.character())
            .trimWhitespacesAroundQuotes(!separator.isSpaces());
  }

  /** The next row that is not empty, or null at the end. */
  @Nullable Row next() {
    for (Line line = lines.next(); line != null; line = lines.next()) {
      Row row = startingAt(line);
      if (row.fault() != null || row.filledWidth() > 0) {
        return row;
      }
    }
    return null;
  }

  private Row startingAt(Line first) {
    if (first.isOverlong()) {
      return Row.overlong(first);
    }
    Row row = new Row(first.number(), first.text(), List.of(), null);
    try {
      List<String> cells = split(first.text());
      return cells == null ? continued(row, first) : checked(row, cells);
    } catch (CsvParseException e) {
      return row.withFault("text follows a closing quote" + QUOTE_MEND);
    }
  }

  /** Looks for the line that closes a quoted cell. Failing that, only the first line is lost. */
  private Row continued(Row firstAlone, Line first) {
    List<Line> taken = new ArrayList<>(List.of(first));
    List<String> cells = null;
    StringBuilder text = new StringBuilder(first.text());
    try {
      for (Line line; taken.size() < MAX_LINES && (line = lines.next()) != null; ) {
        text.append(taken.get(taken.size() - 1).ending()).append(line.text());
        taken.add(line);
        if (text.length() > Lines.MAX_CHARS) {
          break;
        }
        if (split('"' + line.text()) != null) {
          cells = split(text.toString());
          break;
        }
      }
    } catch (CsvParseException e) {
      // The next quote opens a cell of another row.
      cells = null;
    }
    if (cells == null || areRowsThemselves(taken)) {
      lines.giveBack(taken.subList(1, taken.size()));
      return firstAlone.withFault(UNCLOSED);
    }
    return checked(new Row(first.number(), text.toString(), List.of(), null), cells);
  }

  /** Two stray quotes would make one valid cell of all rows between them. */
  private boolean areRowsThemselves(List<Line> taken) {
    return isRowWithoutQuotes(taken.get(0))
        && taken.stream().skip(1).anyMatch(this::isRowWithoutQuotes);
  }

  private boolean isRowWithoutQuotes(Line line) {
    List<String> cells = splitUnquoted(line.text().replace("\"", ""));
    return looksLikeData.test(new Row(line.number(), line.text(), cells, null));
  }

  private static Row checked(Row row, List<String> cells) {
    return cells.size() > MAX_CELLS
        ? row.withFault("the row has more than " + MAX_CELLS + " cells")
        : row.withCells(cells);
  }

  /** The cells, or null if the text ends within quotes: then an added separator starts no cell. */
  private @Nullable List<String> split(String text) {
    if (text.indexOf('"') < 0) {
      return splitUnquoted(text);
    }
    CellCollector collector = new CellCollector(separator.isSpaces() ? " " : "");
    List<String> cells = parser.ofSingleCsvRecord(collector, text + separator.character());
    cells.remove(cells.size() - 1);
    return collector.lastWasQuoted ? null : grouped(cells);
  }

  /** Most lines have no quote, and setting the parser up for one costs more than splitting it. */
  private List<String> splitUnquoted(String text) {
    List<String> cells = new ArrayList<>();
    for (int start = 0; start <= text.length() && cells.size() <= MAX_CELLS; ) {
      int found = text.indexOf(separator.character(), start);
      int end = found < 0 ? text.length() : found;
      cells.add(Cells.unpadded(text.substring(start, end)));
      start = end + 1;
    }
    return grouped(cells);
  }

  /** Too many pieces are left as they are, since the last of them were not kept. */
  private List<String> grouped(List<String> pieces) {
    return pieces.size() > MAX_CELLS ? pieces : separator.cellsOf(pieces);
  }

  private static final class CellCollector extends AbstractBaseCsvCallbackHandler<List<String>> {
    private final List<String> cells = new ArrayList<>();
    private final String quotedEmpty;
    private boolean lastWasQuoted;

    /** Between spaces, an empty cell in quotes must differ from a gap. */
    CellCollector(String quotedEmpty) {
      this.quotedEmpty = quotedEmpty;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      lastWasQuoted = quoted;
      if (index <= MAX_CELLS + 1) {
        String cell = new String(buffer, offset, length);
        String unpadded = Cells.unpadded(cell);
        String ifQuoted = unpadded.isEmpty() ? quotedEmpty : cell;
        cells.add(quoted ? ifQuoted : unpadded);
      }
    }

    @Override
    protected List<String> buildRecord() {
      return cells;
    }
  }
}
