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
      read(wanted, text, accept, reject);
    }
  }

  static void read(
      FileFields wanted, InputText text, Consumer<List<Value>> accept, Consumer<Rejection> reject) {
    Table table = Table.of(text, wanted);
    Spellings spellings =
        Spellings.survey(
            text.name(),
            wanted,
            table,
            (ambiguity, field) -> {
              throw ambiguity;
            });
    table.forEachRow(
        row -> {
          try {
            accept.accept(spellings.read(row));
          } catch (InvalidReadingException e) {
            String reason = String.valueOf(e.getMessage());
            reject.accept(new Rejection(text.name(), row.line(), reason, row.text()));
          }
        });
  }
}
