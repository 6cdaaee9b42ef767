package io.secstream.runtime.internal.sums;

import static java.util.Objects.requireNonNull;

import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.TwosComplement;
import io.secstream.protocol.internal.wire.SumCell;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The adders of one key set for a contract's packed columns. Columns of a family share theirs. */
public final class KeySetAdders {
  private record PlainShape(KeyFamily family, int widthBytes) {}

  private final long keySet;
  private final @Nullable Adder[] byColumn;

  private KeySetAdders(long keySet, @Nullable Adder[] byColumn) {
    this.keySet = keySet;
    this.byColumn = byColumn;
  }

  /** Empty if the key set lacks a key that the contract needs. */
  public static Optional<KeySetAdders> of(DeviceContract contract, PublicKeySet keys) {
    Map<KeyFamily, Adder> paillier = new HashMap<>();
    Map<PlainShape, Adder> plain = new HashMap<>();
    @Nullable Adder[] byColumn = new Adder[contract.columns().size()];
    for (int i = 0; i < byColumn.length; i++) {
      if (!(contract.columns().get(i) instanceof Column.Packed column)) {
        continue;
      }
      PaillierPublicKey key = keys.paillierKeys().get(column.key());
      if (contract.schemeInForce(column) == Scheme.PLAIN) {
        PlainShape shape = new PlainShape(column.key(), Envelopes.plainPackedBytes(column));
        byColumn[i] = plain.computeIfAbsent(shape, absent -> new PlainAdder(absent.widthBytes()));
      } else if (key == null) {
        return Optional.empty();
      } else {
        byColumn[i] =
            paillier.computeIfAbsent(column.key(), absent -> new PaillierColumnAdder(key));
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

  /** A total that starts from a stored or received sum. */
  public Adder.Total resume(SumCell cell) {
    Adder adder = forColumn(cell.getColumn());
    byte[] bytes = cell.getData().toByteArray();
    if (!adder.accepts(bytes, 0, bytes.length)) {
      // A product of garbage can be zero. Noise in its place fails the same results, and no others.
      bytes = TwosComplement.toBytes(BigInteger.TWO, adder.widthBytes());
    }
    Adder.Total total = adder.newTotal();
    total.add(bytes, 0);
    return total;
  }
}
