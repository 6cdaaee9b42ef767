package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.crypto.evaluate.OreCiphertext;
import io.secstream.crypto.evaluate.SearchCiphertext;
import io.secstream.crypto.evaluate.SearchToken;
import io.secstream.crypto.internal.format.OreFormat;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Tokens;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueCodec;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;

/** Compares the bytes of single columns, and the constants in their form, without a key. */
final class Comparisons {
  private Comparisons() {}

  /**
   * The order of a column under {@code ORE} or {@code PLAIN}, with NULL first. Both operands must
   * be of one key set, and have passed {@link ReadingCheck} or be constants.
   */
  static Comparator<byte[]> order(DeviceContract contract, int column) {
    Column.Single single = single(contract, column, Scheme.ORE);
    if (contract.schemeInForce(single) == Scheme.PLAIN) {
      return Comparator.comparing(single.codec()::decode, Value.ORDER);
    }
    return Comparator.comparing(Comparisons::withoutCheck);
  }

  /** A damaged check must not stop the stage: it is for the trusted tier to find. */
  private static OreCiphertext withoutCheck(byte[] ciphertext) {
    byte[] digits = ciphertext.clone();
    Arrays.fill(digits, digits.length - OreFormat.CHECK_BYTES, digits.length, (byte) 0);
    return OreCiphertext.parse(digits);
  }

  /**
   * Whether the bytes of a column under {@code SEARCH} hold the token that a constant of the same
   * key set stands for. NULL holds none, and is in none.
   */
  static BiPredicate<byte[], ByteString> search(DeviceContract contract, int column) {
    Column.Single single = single(contract, column, Scheme.SEARCH);
    String delimiter = requireNonNull(single.delimiter(), "the column is not searchable");
    if (contract.plaintext()) {
      ValueCodec codec = single.codec();
      return (bytes, token) ->
          !token.isEmpty()
              && codec.decode(bytes) instanceof Value.Text text
              && Tokens.of(text.value(), delimiter).contains(token.toStringUtf8());
    }
    // There are only as many as the plan has constants, for each key set.
    Map<ByteString, SearchToken> tokens = new HashMap<>();
    return (bytes, token) ->
        !token.isEmpty()
            && SearchCiphertext.parse(bytes)
                .contains(
                    tokens.computeIfAbsent(token, wire -> SearchToken.parse(wire.toByteArray())));
  }

  private static Column.Single single(DeviceContract contract, int column, Scheme wanted) {
    if (contract.columns().get(column) instanceof Column.Single single
        && (single.key().scheme() == wanted || single.key().scheme() == Scheme.PLAIN)) {
      return single;
    }
    throw new IllegalArgumentException(
        "column %d of '%s' is not under %s".formatted(column, contract.stream(), wanted.label()));
  }
}
