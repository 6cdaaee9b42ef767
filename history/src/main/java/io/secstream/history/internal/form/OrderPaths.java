package io.secstream.history.internal.form;

import java.util.regex.Pattern;

/**
 * The paths and codes of an mOPE tree. A node has up to nine values, and a child on either side of
 * each.
 */
public final class OrderPaths {
  public static final int FAN_OUT = 10;

  /** Below and above every code of a value, under mOPE and under OPE. */
  public static final String BELOW_ALL = " ";

  public static final String ABOVE_ALL = "~";

  private static final Pattern PATH = Pattern.compile("[acegikmoqs]{0,64}");

  private OrderPaths() {}

  /** It sorts between the codes of the values on its two sides. */
  public static String child(String path, int number) {
    return path + (char) ('a' + 2 * number);
  }

  public static String code(String path, int number) {
    return path + (char) ('a' + 2 * number + 1);
  }

  public static boolean isPath(String text) {
    return PATH.matcher(text).matches();
  }
}
