package io.secstream.cli.internal.intake;

import io.secstream.schema.StreamSchema;
import java.time.ZoneId;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A file's rows, whatever its format. */
interface Table {
  /** The start of a JSON object, or of an array of them. */
  Pattern JSON = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:");

  /** Picks the format by what the file holds. */
  static Table of(InputText text, StreamSchema schema, ZoneId zone) {
    if (JSON.matcher(text.start()).lookingAt()) {
      throw new UnreadableInputException(
          text.name(), "the file holds JSON, which cannot be read; convert it to CSV");
    }
    return new CsvTable(text, schema, zone);
  }

  /** Gives the rows with one cell for each field of the schema. May be called again. */
  void forEachRow(Consumer<Row> action);

  /** Whether the format is one that programs choose where the decimal mark is a comma. */
  boolean suggestsDecimalComma();
}
