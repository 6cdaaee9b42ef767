package io.secstream.compiler.internal.planner;

import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Lays the fields that queries sum side by side, so that one encryption and addition serve many.
 */
public final class SumPacking {
  /** A vertex's total is never restarted, so it gets room that no stream can use up. */
  private static final long VERTEX_MAX_TERMS = 1L << 62;

  private final Scheme scheme;
  private final long maxTermsPerSum;

  public SumPacking(Scheme scheme, long maxTermsPerSum) {
    this.scheme = scheme;
    this.maxTermsPerSum = maxTermsPerSum;
  }

  /** What a Paillier plaintext holds beside its spare bits. Other schemes keep to the same. */
  static int capacityBits(Scheme scheme) {
    return SlotLayout.capacityBits(scheme.paillierBits());
  }

  Scheme scheme() {
    return scheme;
  }

  Column.Packed forVertex(KeyFamily key, List<Slot> slots) {
    return column(key, slots, VERTEX_MAX_TERMS);
  }

  /** EC-ElGamal decrypts by a search, which grows with the terms. */
  private static Column.Packed column(KeyFamily key, List<Slot> slots, long maxTerms) {
    long limit = key.scheme() == Scheme.EC_ELGAMAL ? EcElGamalParameters.MAX_TERMS : maxTerms;
    return new Column.Packed(key, slots, Math.min(maxTerms, limit));
  }

  /**
   * Packs first-fit, widest field first. A field's slots stay together.
   *
   * @param fields the slots of each field
   * @param keyOfFields the key for a column that holds these fields
   */
  List<Column.Packed> forQueries(
      List<List<Slot>> fields, Function<List<String>, KeyFamily> keyOfFields) {
    Function<List<Slot>, Column.Packed> column =
        slots ->
            column(
                keyOfFields.apply(slots.stream().map(Slot::field).distinct().toList()),
                slots,
                maxTermsPerSum);
    List<Column.Packed> widestFirst =
        fields.stream()
            .map(column)
            .sorted(Comparator.comparingInt(Column.Packed::totalBits).reversed())
            .toList();
    List<Column.Packed> packed = new ArrayList<>();
    for (Column.Packed field : widestFirst) {
      int place = 0;
      while (place < packed.size()
          && packed.get(place).totalBits() + field.totalBits() > capacityBits(scheme)) {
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
