package io.secstream.cli.internal.intake;

import java.util.function.Consumer;

/** A file's rows, whatever its format. */
interface Table {
  /** Picks the format by what the file holds. */
  static Table of(InputText text, FileFields wanted) {
    return JsonLinesTable.recognises(text)
        ? new JsonLinesTable(text, wanted)
        : new CsvTable(text, wanted);
  }

  /** Gives the rows with one cell for each wanted field. May be called again. */
  void forEachRow(Consumer<Row> action);

  /** Whether the format is one that programs choose where the decimal mark is a comma. */
  boolean suggestsDecimalComma();
}
