package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Slot;
import java.util.List;

/**
 * A ciphertext opens to nothing valid. The results that it touched fail, and the stream goes on.
 */
class DamagedCiphertextException extends Exception {
  DamagedCiphertextException(Column column, String problem) {
    super("a ciphertext of " + String.join(", ", fieldsOf(column)) + " " + problem);
  }

  DamagedCiphertextException(String problem) {
    super(problem);
  }

  private static List<String> fieldsOf(Column column) {
    return column instanceof Column.Packed packed
        ? packed.slots().stream().map(Slot::field).distinct().toList()
        : List.of(((Column.Single) column).field());
  }
}
