package io.secstream.compiler.internal.rewrite;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.schema.StreamSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Σ (a + b·2ᵏ) = Σ a + 2ᵏ·Σ b while Σ a fits in k bits. So the numbers that queries total lie side
 * by side, and one encryption and one addition serve them all.
 *
 * @param maxTermsPerSum how many readings a query's sum has room for
 */
public record PackingLayout(Scheme scheme, long maxTermsPerSum) {
  public static final String NAME = "packing-layout";

  /** A vertex's total is never restarted, so it gets room that no stream can use up. */
  private static final long VERTEX_MAX_TERMS = 1L << 62;

  /** What a Paillier plaintext holds beside its spare bits. Other schemes keep to the same. */
  public static int capacityBits(Scheme scheme) {
    return SlotLayout.capacityBits(scheme.paillierBits());
  }

  public Column.Packed forVertex(KeyFamily key, List<Slot> slots) {
    return column(key, slots, VERTEX_MAX_TERMS, 1);
  }

  /**
   * Packs first-fit, widest field first. A field's slots stay together.
   *
   * @param stream whose {@code pack} says how many readings each column must have room for
   * @param keyOfFields the key for a column that holds these fields
   */
  public List<Column.Packed> forQueries(
      StreamSchema stream,
      List<Slot> wanted,
      Function<List<String>, KeyFamily> keyOfFields,
      RewriteLog.Notes notes) {
    Function<List<Slot>, Column.Packed> column =
        slots ->
            column(
                keyOfFields.apply(slots.stream().map(Slot::field).distinct().toList()),
                slots,
                Math.max(maxTermsPerSum, stream.pack()),
                stream.pack());
    Map<String, List<Slot>> byField = new LinkedHashMap<>();
    wanted.forEach(
        slot -> byField.computeIfAbsent(slot.field(), absent -> new ArrayList<>()).add(slot));
    byField.values().forEach(slots -> slots.sort(Comparator.comparing(Slot::content).reversed()));
    List<Column.Packed> widestFirst =
        byField.values().stream()
            .map(column)
            .sorted(Comparator.comparingInt(Column.Packed::totalBits).reversed())
            .toList();
    if (stream.pack() > 1 && !widestFirst.isEmpty()) {
      requireRoom(stream, widestFirst.get(0));
    }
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
        packed.set(
            place,
            column.apply(
                Stream.concat(packed.get(place).slots().stream(), field.slots().stream())
                    .toList()));
      }
    }
    if (packed.size() < byField.size()) {
      notes.add(
          NAME,
          "%d totals of %d values share %d %s"
              .formatted(
                  wanted.size(),
                  byField.size(),
                  packed.size(),
                  packed.size() == 1 ? "column" : "columns"));
    }
    return packed;
  }

  private void requireRoom(StreamSchema stream, Column.Packed widest) {
    if (widest.totalBits() > capacityBits(scheme)) {
      String field = widest.slots().get(0).field();
      boolean declared = stream.fields().stream().anyMatch(each -> each.name().equals(field));
      throw new InvalidAppException(
          "stream '" + stream.name() + "'",
          "'pack' is %d, but a ciphertext has room for %d readings of %s; pack fewer, narrow the range, or use 'aggregate'"
              .formatted(
                  stream.pack(),
                  capacityBits(scheme) / widest.readingBits(),
                  declared ? "'" + field + "'" : "the widest formula that is summed"));
    }
  }

  /** EC-ElGamal decrypts by a search, which grows with the terms. */
  private static Column.Packed column(KeyFamily key, List<Slot> slots, long maxTerms, int pack) {
    long limit = key.scheme() == Scheme.EC_ELGAMAL ? EcElGamalParameters.MAX_TERMS : maxTerms;
    return new Column.Packed(key, slots, Math.min(maxTerms, limit), pack);
  }
}
