package io.secstream.device.internal;

import io.secstream.crypto.key.SpeculativeEncryptor;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Bets that the plaintexts which a column has lately repeated will come again. Thread-safe. */
final class Speculation {
  private final int capacity;
  private final SpeculativeEncryptor<BigInteger, byte[]> stock;

  /** Latest first. */
  private final Deque<BigInteger> recent = new ArrayDeque<>();

  Speculation(int capacity, PublicKeyCipher cipher) {
    this.capacity = capacity;
    this.stock = new SpeculativeEncryptor<>(capacity, cipher::encrypt);
  }

  List<byte[]> encrypt(List<BigInteger> plaintexts) {
    note(plaintexts);
    return stock.encryptAll(plaintexts);
  }

  int speculate(int slice) {
    return stock.speculate(likely(), slice);
  }

  int ready() {
    return stock.size();
  }

  private synchronized void note(List<BigInteger> plaintexts) {
    plaintexts.forEach(recent::addFirst);
    while (recent.size() > capacity) {
      recent.removeLast();
    }
  }

  /** Each value once for each of its repeats, so a series that never repeats wastes nothing. */
  private synchronized List<BigInteger> likely() {
    Set<BigInteger> seen = new HashSet<>();
    return recent.stream().filter(value -> !seen.add(value)).toList();
  }
}
