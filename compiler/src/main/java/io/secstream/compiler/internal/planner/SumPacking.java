package io.secstream.compiler.internal.planner;

import io.secstream.crypto.SlotLayout;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Slot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Lays the fields that queries sum side by side, so that one encryption and addition serve many.
 */
final class SumPacking {
  /** What the plaintext of a Paillier key holds beside its spare bits. */
  static final int CAPACITY_BITS = SlotLayout.capacityBits(KeyFamily.PAILLIER_MODULUS_BITS);

  private SumPacking() {}

  /**
   * Packs first-fit, widest field first. A field's slots stay together.
   *
   * @param fields the slots of each field
   * @param keyOfFields the key for a column that holds these fields
   */
  static List<Column.Packed> pack(
      List<List<Slot>> fields, long maxTerms, Function<List<String>, KeyFamily> keyOfFields) {
    Function<List<Slot>, Column.Packed> column =
        slots ->
            new Column.Packed(
                keyOfFields.apply(slots.stream().map(Slot::field).distinct().toList()),
                slots,
                maxTerms);
    List<Column.Packed> widestFirst =
        fields.stream()
            .map(column)
            .sorted(Comparator.comparingInt(Column.Packed::totalBits).reversed())
            .toList();
    List<Column.Packed> packed = new ArrayList<>();
    for (Column.Packed field : widestFirst) {
      int place = 0;
      while (place < packed.size()
          && packed.get(place).totalBits() + field.totalBits() > CAPACITY_BITS) {
        place++;
      }
      if (place == packed.size()) {
        packed.add(field);
      } else {
        List<Slot> slots = new ArrayList<>(packed.get(place).slots());
        slots.addAll(field.slots());
        packed.set(place, column.apply(slots));
      }
    }
    return packed;
  }
}
