package io.secstream.benchmarks.internal.crypto;

import java.math.BigInteger;
import java.util.List;

/** A contestant: Paillier under one key, from and to wire bytes. */
interface Paillier {
  List<byte[]> encrypt(List<BigInteger> plaintexts);

  /** Deals the ciphertexts in the buffer to the sums in turn, and returns each sum's ciphertext. */
  List<byte[]> add(byte[] ciphertexts, int sumCount);

  List<BigInteger> decrypt(List<byte[]> ciphertexts);
}
