package io.secstream.benchmarks.internal.crypto;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** One scheme's operations, ready to be timed, and the size of its ciphertexts. */
final class Contest {
  /** A batch of work on so many values. */
  record Operation(String name, int values, Supplier<?> batch) {}

  private final List<Operation> operations = new ArrayList<>();
  private final int ciphertextBytes;

  Contest(int ciphertextBytes) {
    this.ciphertextBytes = ciphertextBytes;
  }

  /** Encrypts and decrypts the values one by one, having checked that they come back. */
  static <P, C> Contest roundTrip(
      List<P> plaintexts, Function<P, C> encrypt, Function<C, P> decrypt, ToIntFunction<C> size) {
    List<C> ciphertexts = plaintexts.stream().map(encrypt).toList();
    require(
        "decrypt",
        Arrays.deepEquals(ciphertexts.stream().map(decrypt).toArray(), plaintexts.toArray()));
    return new Contest(size.applyAsInt(ciphertexts.get(0)))
        .each("encrypt", plaintexts, encrypt)
        .each("decrypt", ciphertexts, decrypt);
  }

  static void require(String operation, boolean right) {
    if (!right) {
      throw new IllegalStateException("A contestant gave a wrong answer to " + operation);
    }
  }

  Contest with(String name, int values, Supplier<?> batch) {
    operations.add(new Operation(name, values, batch));
    return this;
  }

  <T> Contest each(String name, List<T> inputs, Function<T, ?> operation) {
    return with(name, inputs.size(), () -> inputs.stream().map(operation).toList());
  }

  List<Operation> operations() {
    return List.copyOf(operations);
  }

  int ciphertextBytes() {
    return ciphertextBytes;
  }
}
