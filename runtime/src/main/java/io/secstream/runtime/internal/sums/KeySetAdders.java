package io.secstream.runtime.internal.sums;

import static java.util.Objects.requireNonNull;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.SumCell;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The adders of one key set for a contract's packed columns. Columns of a family share theirs. */
public final class KeySetAdders {
  /** Plain columns have no key, so their width tells them apart. */
  private record Shape(KeyFamily family, int widthBytes) {}

  private final long keySet;
  private final @Nullable Adder[] byColumn;

  private KeySetAdders(long keySet, @Nullable Adder[] byColumn) {
    this.keySet = keySet;
    this.byColumn = byColumn;
  }

  /** Empty if the key set lacks a key that the contract needs. */
  public static Optional<KeySetAdders> of(DeviceContract contract, PublicKeySet keys) {
    if (!contract.keyFamilies().stream().allMatch(keys::serves)) {
      return Optional.empty();
    }
    Map<Shape, Adder> adders = new HashMap<>();
    @Nullable Adder[] byColumn = new Adder[contract.columns().size()];
    for (int i = 0; i < byColumn.length; i++) {
      if (contract.columns().get(i) instanceof Column.Packed column) {
        Scheme scheme = contract.schemeInForce(column);
        byColumn[i] =
            adders.computeIfAbsent(
                new Shape(column.key(), PackedForms.widthBytes(column, scheme)),
                absent -> newAdder(column, scheme, keys));
      }
    }
    return Optional.of(new KeySetAdders(keys.id(), byColumn));
  }

  public long keySet() {
    return keySet;
  }

  /** The adder of a packed column. */
  public Adder forColumn(int column) {
    return requireNonNull(byColumn[column]);
  }

  /** What packs the column's sums for the trusted tier, if its scheme gains by that. */
  public Optional<PostPacker> packerFor(int column) {
    return forColumn(column) instanceof PaillierColumnAdder paillier
        ? Optional.of(paillier.packer())
        : Optional.empty();
  }

  /** A total that starts from a stored sum. */
  public Adder.Total resume(SumCell cell) {
    try {
      return forColumn(cell.getColumn()).resume(cell.getData().toByteArray());
    } catch (InvalidCiphertextException e) {
      throw Format.STATE.malformed("a sum in it is damaged. " + e.getMessage());
    }
  }

  private static Adder newAdder(Column.Packed column, Scheme scheme, PublicKeySet keys) {
    return switch (scheme) {
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP ->
          new PaillierColumnAdder(requireNonNull(keys.paillierKeys().get(column.key())));
      case SAHE -> new SaheColumnAdder(PackedForms.sahe(column, keys.id()));
      case EC_ELGAMAL ->
          new EcElGamalColumnAdder(
              requireNonNull(keys.ecElGamalKeys().get(column.key())),
              PackedForms.ecElGamal(column));
      case PLAIN -> new PlainAdder(Envelopes.plainPackedBytes(column));
      case DET, RANDOM, PANE -> throw new IllegalArgumentException(scheme + " cannot add");
    };
  }
}
