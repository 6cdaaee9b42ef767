package io.secstream.history.internal.form;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.PackedSums;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ResultLayout;
import io.secstream.runtime.internal.sums.Adder;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * What can be done with a part's entries without a key. Its adders belong to one thread.
 *
 * @param adders by the place of each summed column
 * @param maxTerms how many entries a sum has room for
 * @param masksGrow whether a sum grows with each device in it, as under SAHE
 */
public record PartForm(
    Part part,
    long paneMillis,
    int columns,
    List<Integer> indexed,
    SortedMap<Integer, Adder> adders,
    long maxTerms,
    boolean masksGrow) {

  /** Throws {@link HistoryException} for a part that is not well-formed. */
  public static PartForm of(Part part) {
    try {
      return switch (part.getLayoutCase()) {
        case READINGS -> ofReadings(part);
        case RESULTS -> ofResults(part);
        case LAYOUT_NOT_SET ->
            throw unusable(part, "its layout is of a kind that this release does not know");
      };
    } catch (FormatException | InvalidKeyMaterialException e) {
      throw unusable(part, String.valueOf(e.getMessage()));
    }
  }

  /** Those of a part of readings. */
  public static PublicKeySet publicKeysOf(Part part) {
    if (part.getPublicKeys().isEmpty()) {
      return new PublicKeySet(part.getKey(), Map.of(), Map.of(), Map.of(), Map.of());
    }
    return PublicKeySet.parseBundle(part.getPublicKeys().toByteArray()).stream()
        .filter(keys -> keys.id() == part.getKey())
        .findFirst()
        .orElseThrow(() -> unusable(part, "its public keys are of another key set"));
  }

  public List<Integer> summed() {
    return List.copyOf(adders.keySet());
  }

  public Adder adder(int column) {
    return requireNonNull(adders.get(column));
  }

  /** Some sums of a column side by side, if its scheme gains by that. */
  public Optional<PackedSums.Builder> pack(int column, List<byte[]> sums, long mostTerms) {
    return KeySetAdders.packerOf(adder(column))
        .filter(packer -> sums.stream().allMatch(packer::accepts))
        .flatMap(
            packer -> {
              Column packed =
                  Contracts.fromCloudWire(part.getReadings().getContract()).columns().get(column);
              return packer.pack(sums, ((Column.Packed) packed).bitsFor(mostTerms));
            });
  }

  /** Whether the entry has all of its columns, and these can be added. */
  public boolean canAdd(EncryptedReading entry, List<Integer> places) {
    return entry.getColumnsCount() == columns
        && (part.hasResults() || entry.getBoot().size() == Envelopes.BOOT_BYTES)
        && places.stream().allMatch(place -> accepts(adder(place), entry.getColumns(place)));
  }

  public boolean fits(EncryptedReading entry) {
    return faultOf(entry).isEmpty();
  }

  /** Refuses an entry that is not of this part. */
  public void require(EncryptedReading entry) {
    Optional<String> fault = faultOf(entry);
    if (fault.isPresent()) {
      throw Problem.INVALID.because(fault.get());
    }
  }

  private Optional<String> faultOf(EncryptedReading entry) {
    long pane = entry.getPaneStartMillis();
    if (entry.getKeySet() != part.getKey()
        || pane % paneMillis != 0
        || pane <= ValueType.Temporal.YEAR_1_MILLIS - paneMillis
        || pane >= ValueType.Temporal.YEAR_10000_MILLIS
        || entry.getMoreReadings() != 0
        || entry.getSequence() < 0
        || entry.getDevice().size() != (part.hasReadings() ? Envelopes.PSEUDONYM_BYTES : 0)
        || !canAdd(entry, List.of())) {
      return Optional.of("an entry of '" + part.getShelf() + "' does not fit its part");
    }
    Map<Integer, Adder> checked = new TreeMap<>(adders);
    if (part.hasResults()) {
      checked.put(ResultColumns.CAPSULE, new AfghAdder(afghKeyOf(part), Capsule.RANGE));
    }
    return checked.entrySet().stream()
        .filter(column -> !accepts(column.getValue(), entry.getColumns(column.getKey())))
        .findFirst()
        .map(
            column ->
                "column %s of an entry of '%s' has the wrong length, or an element outside its group"
                    .formatted(column.getKey(), part.getShelf()));
  }

  public static AfghPublicKey afghKeyOf(Part part) {
    return AfghPublicKey.parse(part.getPublicKeys().toByteArray());
  }

  private static boolean accepts(Adder adder, ByteString column) {
    return adder.accepts(column.toByteArray(), 0, column.size());
  }

  private static PartForm ofReadings(Part part) {
    DeviceContract contract = Contracts.fromCloudWire(part.getReadings().getContract());
    PublicKeySet keys = publicKeysOf(part);
    List<Column> columns = contract.columns();
    SortedMap<Integer, Adder> adders = new TreeMap<>();
    long maxTerms = Long.MAX_VALUE;
    boolean masksGrow = false;
    for (int place = 0; place < columns.size(); place++) {
      if (columns.get(place) instanceof Column.Packed packed) {
        Scheme scheme = contract.schemeInForce(packed);
        if (scheme.hasKey() && !keys.serves(packed.key())) {
          throw unusable(part, "it lacks the " + packed.key());
        }
        adders.put(place, KeySetAdders.newAdder(packed, scheme, keys));
        maxTerms = Math.min(maxTerms, packed.maxTerms());
        masksGrow |= scheme == Scheme.SAHE;
      }
    }
    List<Integer> indexed = part.getReadings().getIndexedList();
    if (indexed.stream()
        .anyMatch(place -> place < 0 || place >= columns.size() || adders.containsKey(place))) {
      throw unusable(part, "it indexes what is no single column");
    }
    return new PartForm(
        part, contract.pane().toMillis(), columns.size(), indexed, adders, maxTerms, masksGrow);
  }

  private static PartForm ofResults(Part part) {
    ResultLayout layout = part.getResults();
    if (layout.getPaneMillis() < 1) {
      throw unusable(part, "it has no pane");
    }
    Adder adder = new AfghAdder(afghKeyOf(part), ResultColumns.RANGE);
    int columns = ResultColumns.FIRST_SUM + ResultColumns.summedFields(layout).size();
    SortedMap<Integer, Adder> adders = new TreeMap<>();
    IntStream.range(ResultColumns.FIRST_SUM, columns).forEach(place -> adders.put(place, adder));
    return new PartForm(
        part, layout.getPaneMillis(), columns, List.of(), adders, ResultColumns.MAX_TERMS, false);
  }

  private static HistoryException unusable(Part part, String reason) {
    return Problem.INVALID.because("a part of '" + part.getShelf() + "' is unusable: " + reason);
  }
}
