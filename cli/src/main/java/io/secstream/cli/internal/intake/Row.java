package io.secstream.cli.internal.intake;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of a file, as text.
 *
 * @param line the physical line on which it starts
 * @param cells none if the row is faulty
 * @param fault why the row has no cells; else null
 */
record Row(long line, String text, List<String> cells, @Nullable String fault) {
  Row withCells(List<String> others) {
    return new Row(line, text, others, null);
  }

  Row withFault(String reason) {
    return new Row(line, text, List.of(), reason);
  }

  /** The cell at an index from 0, or nothing if the row ends before it. */
  String cell(int index) {
    return index < cells.size() ? cells.get(index) : "";
  }

  /** The number of cells up to the last that is not empty. */
  int filledWidth() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }
}
