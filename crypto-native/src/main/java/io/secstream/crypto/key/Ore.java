package io.secstream.crypto.key;

import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.format.OreFormat;
import io.secstream.crypto.internal.key.comparable.AesBlocks;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/**
 * Order-revealing encryption of the signed numbers of a range, after Chenette, Lewi, Weis and Wu.
 * {@link io.secstream.crypto.evaluate.OreCiphertext} compares what this encrypts.
 *
 * <p>It is deterministic. Two ciphertexts reveal their order and the first bit in which the
 * plaintexts' offsets in the range differ, so a column that holds most of its range reveals its
 * values. Thread-safe.
 */
public final class Ore {
  private static final int BLOCK_BYTES = AesBlocks.BLOCK_BYTES;
  private static final int KEY_BYTES = 32;

  private final IntegerRange range;
  private final int bits;
  private final int id;
  private final String name;
  private final AesBlocks masks;
  private final AesBlocks checks;

  /**
   * The key of a seed and a range. Another range gives an unrelated key.
   *
   * @param seed at least 16 random bytes
   */
  public Ore(SecretBytes seed, IntegerRange range) {
    SchemeSecrets secrets = SchemeSecrets.of(seed, "ore", range);
    this.range = range;
    this.bits = range.bits();
    this.id = secrets.id();
    this.name = secrets.name();
    this.masks = new AesBlocks(secrets.key("mask", KEY_BYTES).reveal());
    this.checks = new AesBlocks(secrets.key("check", KEY_BYTES).reveal());
  }

  /** The width of every ciphertext of this range. */
  public int ciphertextBytes() {
    return OreFormat.sizeBytes(bits);
  }

  /**
   * The wire form.
   *
   * @throws io.secstream.crypto.PlaintextRangeException if the number is outside the range
   */
  public byte[] encrypt(BigInteger number) {
    // The offset's first bit becomes the block's first bit.
    BigInteger aligned = range.offsetOf(number).shiftLeft(BLOCK_BYTES * Byte.SIZE - bits);
    return encryptBlock(FixedWidth.encode(aligned, BLOCK_BYTES));
  }

  /**
   * The plaintext. Damage passes unnoticed once in 2³² times.
   *
   * @throws InvalidCiphertextException if the bytes are damaged or of another key or range
   */
  public BigInteger decrypt(byte[] ciphertext) {
    if (ciphertext.length != ciphertextBytes()) {
      throw refusal("it is not " + ciphertextBytes() + " bytes long");
    }
    if (OreFormat.keyId(ciphertext) != id) {
      throw refusal("it names the key " + OreFormat.keyName(ciphertext));
    }
    byte[] block = new byte[BLOCK_BYTES];
    byte[] prefix = new byte[BLOCK_BYTES];
    for (int i = 0; i < bits; i++) {
      writePrefix(block, i, prefix, 0);
      int bit = (OreFormat.digit(ciphertext, i) + 3 - modThree(masks.encrypt(prefix), 0)) % 3;
      block[i / 8] |= (byte) ((bit & 1) << (7 - i % 8));
    }
    BigInteger number =
        range.min().add(FixedWidth.decode(block).shiftRight(BLOCK_BYTES * Byte.SIZE - bits));
    if (!MessageDigest.isEqual(encryptBlock(block), ciphertext) || !range.contains(number)) {
      throw refusal("it is damaged");
    }
    return number;
  }

  @Override
  public String toString() {
    return name;
  }

  /** Digit i is bit i plus a pseudorandom function of the bits before it, modulo 3. */
  private byte[] encryptBlock(byte[] block) {
    byte[] prefixes = new byte[bits * BLOCK_BYTES];
    for (int i = 0; i < bits; i++) {
      writePrefix(block, i, prefixes, i * BLOCK_BYTES);
    }
    byte[] masked = masks.encrypt(prefixes);
    byte[] ciphertext = new byte[ciphertextBytes()];
    ByteBuffer.wrap(ciphertext)
        .putInt(id)
        .put(
            ciphertext.length - OreFormat.CHECK_BYTES,
            checks.encrypt(block),
            0,
            OreFormat.CHECK_BYTES);
    for (int i = 0; i < bits; i++) {
      int bit = (block[i / 8] >> (7 - i % 8)) & 1;
      OreFormat.setDigit(ciphertext, i, (modThree(masked, i * BLOCK_BYTES) + bit) % 3);
    }
    return ciphertext;
  }

  /**
   * Writes the block's first bits and then a one bit, which tells prefixes of all lengths apart.
   */
  private static void writePrefix(byte[] block, int length, byte[] target, int offset) {
    int whole = length / 8;
    System.arraycopy(block, 0, target, offset, whole);
    target[offset + whole] =
        (byte) ((block[whole] & (0xff00 >> (length % 8))) | (0x80 >> (length % 8)));
  }

  /** A block's number modulo 3. As 256 ≡ 1, its bytes can simply be added. */
  private static int modThree(byte[] blocks, int offset) {
    int sum = 0;
    for (int i = 0; i < BLOCK_BYTES; i++) {
      sum += Byte.toUnsignedInt(blocks[offset + i]);
    }
    return sum % 3;
  }

  private InvalidCiphertextException refusal(String reason) {
    return new InvalidCiphertextException("Not a ciphertext of " + this + ": " + reason);
  }
}
