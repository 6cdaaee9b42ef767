package io.secstream.runtime.internal.sums;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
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
import io.secstream.runtime.internal.stage.StageException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the cloud computes with under one key set, for one contract: adders, which the columns of a
 * family share, multipliers and constants.
 */
public final class KeySetAdders {
  /** Plain columns have no key, so their width tells them apart. */
  private record Shape(KeyFamily family, int widthBytes) {}

  private final DeviceContract contract;
  private final PublicKeySet keys;
  private final @Nullable Adder[] byColumn;

  private KeySetAdders(DeviceContract contract, PublicKeySet keys, @Nullable Adder[] byColumn) {
    this.contract = contract;
    this.keys = keys;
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
    return Optional.of(new KeySetAdders(contract, keys, byColumn));
  }

  public long keySet() {
    return keys.id();
  }

  public PublicKeySet publicKeys() {
    return keys;
  }

  /** A constant of the plan under this key set, in the form of its column. */
  public ByteString constant(String id) {
    ByteString constant = keys.constants().get(id);
    if (constant == null) {
      throw new StageException(
          "%s lacks the constant '%s'; it was made for another plan"
              .formatted(PublicKeySet.label(keys.id()), id));
    }
    return constant;
  }

  /** The adder of a packed column. */
  public Adder forColumn(int column) {
    return requireNonNull(byColumn[column]);
  }

  /** The multiplier of a column under a multiplicative scheme. */
  public Multiplier multiplierFor(int column) {
    return Multiplier.of(contract.columns().get(column).key(), keys);
  }

  /** What packs the column's sums for the trusted tier, if its scheme gains by that. */
  public Optional<PostPacker> packerFor(int column) {
    return packerOf(forColumn(column));
  }

  public static Optional<PostPacker> packerOf(Adder adder) {
    return adder instanceof PaillierColumnAdder paillier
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

  /** That of one column alone, under the scheme that is in force. */
  public static Adder newAdder(Column.Packed column, Scheme scheme, PublicKeySet keys) {
    return switch (scheme) {
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP ->
          new PaillierColumnAdder(requireNonNull(keys.paillierKeys().get(column.key())));
      case SAHE -> new SaheColumnAdder(PackedForms.sahe(column, keys.id()));
      case EC_ELGAMAL ->
          new EcElGamalColumnAdder(
              requireNonNull(keys.ecElGamalKeys().get(column.key())),
              PackedForms.ecElGamal(column));
      case PLAIN -> new PlainAdder(Envelopes.plainPackedBytes(column));
      default -> throw new IllegalArgumentException(scheme + " cannot add");
    };
  }
}
