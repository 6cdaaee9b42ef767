package io.secstream.history.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.Ope;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.TwosComplement;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueCodec;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.runtime.internal.trusted.StoredOpener;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Function;

/** The keys of one part of readings. Not thread-safe. */
public final class ReadingKeys {
  private static final int ORDER_SEED_BYTES = 32;

  private final KeptContract kept;
  private final DeviceContract contract;
  private final TrustedBundle bundle;
  private final long keySet;
  private final StoredOpener opener;
  private final Map<Integer, Function<Value, byte[]>> comparable = new HashMap<>();

  public ReadingKeys(KeptContract kept, TrustedBundle bundle, long keySet) {
    this.kept = kept;
    this.contract = Contracts.fromWire(kept.getContract());
    this.bundle = bundle;
    this.keySet = keySet;
    this.opener = new StoredOpener(contract, bundle, keySet);
  }

  public KeptContract kept() {
    return kept;
  }

  public DeviceContract contract() {
    return contract;
  }

  public long keySet() {
    return keySet;
  }

  public StoredOpener opener() {
    return opener;
  }

  public SecretBytes keyOf(Column column) {
    return bundle.keySet(keySet).orElseThrow().get(column.key());
  }

  /** That of the device with this value in the device field. */
  public ByteString pseudonymOf(Value name) {
    return bundle.pseudonyms().of(name.toText(ZoneOffset.UTC));
  }

  /** What a column that is equal for equal values holds for one that fits it. */
  public ByteString encrypt(int column, Value value) {
    return ByteString.copyFrom(comparable.computeIfAbsent(column, this::cipherOf).apply(value));
  }

  /** Gives a column's order codes under OPE. Those of a column in the clear hide nothing. */
  public Function<BigInteger, String> orderCodes(int column, IntegerRange range) {
    Column single = contract.columns().get(column);
    if (!contract.schemeInForce(single).hasKey()) {
      int width = range.bits() / Byte.SIZE + 1;
      return rank -> HexFormat.of().formatHex(TwosComplement.toBytes(range.offsetOf(rank), width));
    }
    String field = ((Column.Single) single).field();
    Ope cipher =
        new Ope(
            keyOf(single)
                .derive(ORDER_SEED_BYTES, "history-order".getBytes(UTF_8), field.getBytes(UTF_8)),
            range);
    return rank -> HexFormat.of().formatHex(cipher.encrypt(rank));
  }

  private Function<Value, byte[]> cipherOf(int place) {
    Column.Single column = (Column.Single) contract.columns().get(place);
    ValueCodec codec = column.codec();
    return switch (contract.schemeInForce(column)) {
      case PLAIN -> codec::encode;
      case ORE -> new OrderCipher(keyOf(column), column)::encrypt;
      case DET -> {
        AesSiv cipher = new AesSiv(keyOf(column));
        yield value -> cipher.encrypt(codec.encode(value), new byte[0]);
      }
      default ->
          throw new IllegalArgumentException("equal values differ under the " + column.key());
    };
  }
}
