package io.secstream.crypto.internal.evaluate;

import java.util.List;

/** Multiplies fixed-width numbers modulo N², a batch at a time. Thread-safe. */
interface Multiplier {
  /** Montgomery's radix is 2 to this. */
  int driftBits();

  /** How often a product of so many factors comes out divided by the radix. */
  long drift(int factors);

  /** One product for each list of factors. Fastest when longer lists come first. */
  List<byte[]> multiply(List<List<byte[]>> factorLists);

  /** For each list, none of them empty, the exact product of item i raised to 2^(i·slotBits). */
  List<byte[]> pack(List<List<byte[]>> factorLists, int slotBits);
}
