package io.secstream.crypto.internal.key.cache;

import java.util.Arrays;
import java.util.Objects;

/** An immutable value or a private copy of a byte array, compared by content, for use in a map. */
public final class Frozen<T> {
  private final T value;

  public Frozen(T value) {
    this.value = copy(value);
  }

  public T get() {
    return copy(value);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Frozen<?> frozen && Objects.deepEquals(value, frozen.value);
  }

  @Override
  public int hashCode() {
    return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : value.hashCode();
  }

  @SuppressWarnings("unchecked") // The clone has the type of the original.
  private static <T> T copy(T value) {
    return value instanceof byte[] bytes ? (T) bytes.clone() : value;
  }
}
