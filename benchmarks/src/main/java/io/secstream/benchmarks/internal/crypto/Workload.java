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

  /** The homes of the smart-grid data set. */
  static final int SCATTERED_SUMS = 443;

  final List<BigInteger> plaintexts;
  final List<byte[]> ciphertexts;

  /** {@link #additions} ciphertexts back to back: the batch, over and over. */
  final byte[] stream;

  private final PaillierDecryptor decryptor;

  Workload(PaillierPrivateKey key, int batch) {
    plaintexts = new Random(1).longs(batch).mapToObj(BigInteger::valueOf).toList();
    ciphertexts = new PaillierEncryptor(key.publicKey()).encrypt(plaintexts);
    decryptor = new PaillierDecryptor(key);
    ByteBuffer buffer = ByteBuffer.allocate(additions(batch) * key.publicKey().ciphertextBytes());
    for (int i = 0; i < additions(batch); i++) {
      buffer.put(ciphertexts.get(i % batch));
    }
    stream = buffer.array();
  }

  static int additions(int batch) {
    return 32 * batch;
  }

  /** Throws unless the contestant encrypts, adds and decrypts correctly. */
  void verify(Paillier contestant) {
    List<BigInteger> sample = Inputs.few(plaintexts);
    int few = sample.size();
    Contest.require("encrypt", decryptor.decrypt(contestant.encrypt(sample)).equals(sample));
    Contest.require("decrypt", contestant.decrypt(ciphertexts.subList(0, few)).equals(sample));

    List<BigInteger> sums = new ArrayList<>(Collections.nCopies(few, BigInteger.ZERO));
    for (int i = 0; i < additions(plaintexts.size()); i++) {
      sums.set(i % few, sums.get(i % few).add(plaintexts.get(i % plaintexts.size())));
    }
    Contest.require("add", decryptor.decrypt(contestant.add(stream, few)).equals(sums));
  }
}
