package io.secstream.crypto.testing;

import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.crypto.internal.key.paillier.PrivateNumbers;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The same keys in every run. */
public final class TestKeys {
  public static final SecretBytes SEED =
      secret("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");

  private static final Map<Integer, PaillierPrivateKey> BY_SIZE = new ConcurrentHashMap<>();

  private TestKeys() {}

  public static PaillierPrivateKey ofBits(int modulusBits) {
    return BY_SIZE.computeIfAbsent(
        modulusBits,
        bits ->
            bits < 2048 ? ShortKeys.paillier(SEED, bits) : PaillierPrivateKey.derive(SEED, bits));
  }

  /** One of many different 512-bit keys. */
  public static PaillierPrivateKey numbered(int number) {
    return ShortKeys.paillier(SEED.derive(32, ByteBuffer.allocate(4).putInt(number).array()), 512);
  }

  public static PrivateNumbers numbersOf(PaillierPrivateKey key) {
    return PrivateNumbers.decode(key.toBytes().reveal());
  }

  public static SecretBytes secret(String hex) {
    return SecretBytes.copyOf(HexFormat.of().parseHex(hex));
  }
}
