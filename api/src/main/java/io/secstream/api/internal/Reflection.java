package io.secstream.api.internal;

import java.lang.reflect.InvocationTargetException;

/** Makes instances of users' classes. */
public final class Reflection {
  private Reflection() {}

  /**
   * Calls the constructor without parameters, whether public or not.
   *
   * @throws IllegalArgumentException saying why that is not possible
   */
  public static <T> T instantiate(Class<T> type) {
    try {
      var constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (InvocationTargetException e) {
      throw new IllegalArgumentException(
          "the constructor of " + type.getName() + " threw " + e.getCause(), e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          type.getName()
              + " must be a top-level or static class, not abstract, with a constructor without"
              + " parameters",
          e);
    }
  }
}
