package io.secstream.benchmarks.internal.crypto;

import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The inputs that every contestant gets, and the check that its answers are right. */
final class Workload {
  static final int BATCH = 256;
  static final int ADDITIONS = 32 * BATCH;

  /** The homes of the smart-grid data set. */
  static final int SCATTERED_SUMS = 443;

  final List<BigInteger> plaintexts;
  final List<byte[]> ciphertexts;

  /** {@link #ADDITIONS} ciphertexts back to back: the batch, over and over. */
  final byte[] stream;

  private final PaillierDecryptor decryptor;

  Workload(PaillierPrivateKey key) {
    plaintexts = new Random(1).longs(BATCH).mapToObj(BigInteger::valueOf).toList();
    ciphertexts = new PaillierEncryptor(key.publicKey()).encrypt(plaintexts);
    decryptor = new PaillierDecryptor(key);
    ByteBuffer buffer = ByteBuffer.allocate(ADDITIONS * key.publicKey().ciphertextBytes());
    for (int i = 0; i < ADDITIONS; i++) {
      buffer.put(ciphertexts.get(i % BATCH));
    }
    stream = buffer.array();
  }

  /** Throws unless the contestant encrypts, adds and decrypts correctly. */
  void verify(Paillier contestant) {
    int few = 9;
    List<BigInteger> sample = plaintexts.subList(0, few);
    require("encrypt", decryptor.decrypt(contestant.encrypt(sample)).equals(sample));
    require("decrypt", contestant.decrypt(ciphertexts.subList(0, few)).equals(sample));

    List<BigInteger> sums = new ArrayList<>(Collections.nCopies(few, BigInteger.ZERO));
    for (int i = 0; i < ADDITIONS; i++) {
      sums.set(i % few, sums.get(i % few).add(plaintexts.get(i % BATCH)));
    }
    require("add", decryptor.decrypt(contestant.add(stream, few)).equals(sums));
  }

  private static void require(String operation, boolean right) {
    if (!right) {
      throw new IllegalStateException("A contestant gave a wrong answer to " + operation);
    }
  }
}
