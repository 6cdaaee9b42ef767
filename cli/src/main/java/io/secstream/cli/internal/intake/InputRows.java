package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.InvalidReadingException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Reads one file from its bytes to its values. */
final class InputRows {
  private InputRows() {}

  /**
   * Gives each row, in the file's order, to one of the two consumers.
   *
   * @param accept may throw {@link InvalidReadingException}, which rejects the row
   */
  static void read(
      FileFields wanted,
      String name,
      Path file,
      Path scratchDirectory,
      Consumer<List<Value>> accept,
      Consumer<Rejection> reject) {
    try (InputText text = InputText.copyOf(name, file, scratchDirectory)) {
      Table table = Table.of(text, wanted);
      Spellings spellings = Spellings.survey(name, wanted, table);
      table.forEachRow(
          row -> {
            try {
              accept.accept(spellings.read(row));
            } catch (InvalidReadingException e) {
              String reason = String.valueOf(e.getMessage());
              reject.accept(new Rejection(name, row.line(), reason, row.text()));
            }
          });
    }
  }
}
