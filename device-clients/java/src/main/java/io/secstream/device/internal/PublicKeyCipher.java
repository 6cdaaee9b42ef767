package io.secstream.device.internal;

import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.key.EcElGamalEncryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Scheme;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/** A scheme whose costly part can be done ahead of time, or for many readings at once. */
final class PublicKeyCipher {
  private final Function<List<BigInteger>, List<byte[]>> encryption;
  private final IntUnaryOperator precomputation;
  private final IntSupplier pool;
  private final int pooledBytes;

  private PublicKeyCipher(
      Function<List<BigInteger>, List<byte[]>> encryption,
      IntUnaryOperator precomputation,
      IntSupplier pool,
      int pooledBytes) {
    this.pooledBytes = pooledBytes;
    this.encryption = encryption;
    this.precomputation = precomputation;
    this.pool = pool;
  }

  static PublicKeyCipher of(Column.Packed column, byte[] publicKey) {
    if (column.key().scheme() == Scheme.EC_ELGAMAL) {
      EcElGamalEncryptor encryptor =
          new EcElGamalEncryptor(
              EcElGamalPublicKey.parse(publicKey), PackedForms.ecElGamal(column));
      // As objects, points take some ten times their compressed size.
      return new PublicKeyCipher(
          encryptor::encrypt,
          encryptor::precompute,
          encryptor::pooled,
          10 * PackedForms.ecElGamal(column).ciphertextBytes());
    }
    PaillierPublicKey key = PaillierPublicKey.parse(publicKey);
    if (column.totalBits() > SlotLayout.capacityBits(key.modulusBits())) {
      throw new FormatException("the " + column.key() + " is too short for its column's slots");
    }
    PaillierEncryptor encryptor = new PaillierEncryptor(key);
    // The kernel's digits of 52 bits take 64 each, and the queue has a node for each value.
    return new PublicKeyCipher(
        encryptor::encrypt,
        encryptor::precompute,
        encryptor::pooled,
        key.ciphertextBytes() * 5 / 4 + 64);
  }

  /** The same cipher, with something in front of its encryption. */
  PublicKeyCipher encryptingBy(Function<List<BigInteger>, List<byte[]>> other) {
    return new PublicKeyCipher(other, precomputation, pool, pooledBytes);
  }

  /** About what each precomputed value takes. */
  int pooledBytes() {
    return pooledBytes;
  }

  List<byte[]> encrypt(List<BigInteger> plaintexts) {
    return encryption.apply(plaintexts);
  }

  int precompute(int count) {
    return precomputation.applyAsInt(count);
  }

  int pooled() {
    return pool.getAsInt();
  }
}
