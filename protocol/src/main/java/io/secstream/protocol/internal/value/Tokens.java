package io.secstream.protocol.internal.value;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cuts text into the tokens that a search matches, or the parts of a composite. */
public final class Tokens {
  private static final Pattern WHITE_SPACE = Pattern.compile("\\s+");

  private Tokens() {}

  /** The tokens that are not empty. The empty delimiter stands for ASCII white space. */
  public static List<String> of(String text, String delimiter) {
    Stream<String> pieces =
        delimiter.isEmpty() ? WHITE_SPACE.splitAsStream(text) : parts(text, delimiter).stream();
    return pieces.filter(token -> !token.isEmpty()).toList();
  }

  /** All that lies between delimiters, empty parts too. */
  public static List<String> parts(String text, String delimiter) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int end; !delimiter.isEmpty() && (end = text.indexOf(delimiter, start)) >= 0; ) {
      parts.add(text.substring(start, end));
      start = end + delimiter.length();
    }
    parts.add(text.substring(start));
    return parts;
  }
}
