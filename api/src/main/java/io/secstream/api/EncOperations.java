package io.secstream.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares what a {@link SecVertex} does with fields of its input, from which the compiler picks
 * the schemes. A field that no query or vertex uses never leaves the device.
 *
 * <p>Fields named together share a key, so that they can meet in the operation:
 * {@code @EncOperations(field = {"drawn", "fed_in"}, value = ADD)}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(EncOperations.All.class)
public @interface EncOperations {
  /**
   * Fields of the input, {@linkplain Grouping#withConstant constants}, and fields of the
   * {@linkplain Grouping#withBroadcast broadcast}.
   */
  String[] field();

  /** What it does with them. */
  Operation[] value();

  /** Holds repeated declarations; the Java compiler writes it. */
  @Documented
  @Inherited
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE)
  @interface All {
    EncOperations[] value();
  }
}
