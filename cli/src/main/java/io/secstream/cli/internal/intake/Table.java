package io.secstream.cli.internal.intake;

import java.util.function.Consumer;

/** A file's rows, whatever its format. */
interface Table {
  /** How many of the first rows tell a file's format and layout. */
  int ROWS_SEARCHED = 100;

  /** Picks the format by what the file holds. */
  static Table of(InputText text, FileFields wanted) {
    return JsonLinesTable.recognises(text)
        ? new JsonLinesTable(text, wanted)
        : new CsvTable(text, wanted, CsvLayout.detect(text, wanted));
  }

  /** Gives the rows with one cell for each wanted field. May be called again. */
  void forEachRow(Consumer<Row> action);

  DecimalMark.Custom decimalCustom();
}
