package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.InvalidReadingException;
import io.secstream.schema.StreamSchema;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file that no app describes yet. Each method that reads goes through all of it again. */
public final class Sample implements AutoCloseable {
  static final int MAX_COLUMNS = 500;

  private final InputText text;

  /** Null for JSON Lines. */
  private final @Nullable CsvOutline outline;

  private final List<SampleColumn> columns;

  private Sample(InputText text) {
    this.text = text;
    this.outline = JsonLinesTable.recognises(text) ? null : CsvOutline.of(text);
    List<String> headers = outline == null ? JsonKeys.in(text, MAX_COLUMNS + 1) : headers(outline);
    if (headers.size() > MAX_COLUMNS) {
      throw new UnreadableInputException(
          text.name(),
          "a draft takes at most " + MAX_COLUMNS + " columns; give a sample with those you need");
    }
    List<String> keys = headers.stream().map(Header::key).toList();
    this.columns =
        IntStream.range(0, headers.size())
            .mapToObj(
                i ->
                    new SampleColumn(
                        i + 1,
                        Cells.unpadded(headers.get(i)),
                        !keys.get(i).isEmpty() && Collections.frequency(keys, keys.get(i)) == 1))
            .toList();
  }

  /**
   * Finds the file's format and columns.
   *
   * @param name the file as the user typed it, for messages
   * @throws UnreadableInputException if the file is missing, empty or damaged
   */
  public static Sample open(String name, Path file, Path scratchDirectory) {
    InputText text = InputText.copyOf(name, file, scratchDirectory);
    try {
      return new Sample(text);
    } catch (RuntimeException e) {
      text.close();
      throw e;
    }
  }

  public String name() {
    return text.name();
  }

  public List<SampleColumn> columns() {
    return columns;
  }

  /** Gives each row that is whole, with one cell for each column. */
  public void forEachRow(Consumer<List<String>> action) {
    List<Field> texts =
        columns.stream()
            .map(it -> Field.string("_").withColumn(SampleColumn.locate("_", List.of(it))))
            .toList();
    tableOf(new FileFields(texts, null, null, ZoneOffset.UTC))
        .forEachRow(
            row -> {
              if (row.fault() == null) {
                action.accept(row.cells().stream().map(Cells::unpadded).toList());
              }
            });
  }

  /**
   * Gives each value that can be read, whatever else its row holds, with the index of its field.
   *
   * @param ambiguous told beforehand why a field can be read in more than one way
   */
  public void forEachValue(
      List<Field> fields, ObjIntConsumer<String> ambiguous, ObjIntConsumer<Value> action) {
    FileFields wanted = new FileFields(fields, null, null, ZoneOffset.UTC);
    Table table = tableOf(wanted);
    Spellings spellings =
        Spellings.survey(
            text.name(), wanted, table, (cause, field) -> ambiguous.accept(cause.problem(), field));
    table.forEachRow(
        row -> {
          for (int i = 0; i < row.cells().size(); i++) {
            action.accept(valueOrNull(spellings, row, i), i);
          }
        });
  }

  /**
   * Reads the file just as a run of that stream would.
   *
   * @param accept may throw {@link InvalidReadingException}, which rejects the row
   * @throws UnreadableInputException if a run would refuse the file
   */
  public void rehearse(
      StreamSchema stream, ZoneId zone, Consumer<List<Value>> accept, Consumer<Rejection> reject) {
    InputRows.read(FileFields.of(stream, zone), text, accept, reject);
  }

  @Override
  public void close() {
    text.close();
  }

  private Table tableOf(FileFields wanted) {
    return outline == null
        ? new JsonLinesTable(text, wanted)
        : new CsvTable(text, wanted, outline.layoutFor(wanted.fields(), text.name()));
  }

  private static List<String> headers(CsvOutline outline) {
    Row header = outline.header();
    return header == null
        ? Collections.nCopies(outline.width(), "")
        : header.cells().subList(0, outline.width());
  }

  private static Value valueOrNull(Spellings spellings, Row row, int field) {
    try {
      return spellings.read(row, field);
    } catch (InvalidReadingException e) {
      return Value.ofNull();
    }
  }
}
