package io.secstream.crypto.internal.evaluate;

import java.util.List;

/** Multiplies fixed-width numbers modulo N², a batch at a time. Thread-safe. */
interface Multiplier {
  /** The s for which a product of n factors comes out divided by 2^(s·(2n − 1)); 0 if exact. */
  int driftBits();

  /** One product for each list of factors. Fastest when longer lists come first. */
  List<byte[]> multiply(List<List<byte[]>> factorLists);
}
