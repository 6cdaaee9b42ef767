package io.secstream.benchmarks.internal.device;

import io.secstream.cli.internal.terminal.RunFailedException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** What a C program printed: lines of a name and a number, and the ciphertexts that it sent. */
record Findings(List<String> lines) {
  List<Double> all(String name) {
    return words(name).map(Double::parseDouble).toList();
  }

  double one(String name) {
    return all(name).stream()
        .findFirst()
        .orElseThrow(() -> new RunFailedException("a C program did not report its " + name));
  }

  /** The first has paid for tables and cold caches. */
  List<Double> warm(String name) {
    return all(name).stream().skip(1).toList();
  }

  List<byte[]> sent(int expected) {
    List<byte[]> sent = words("sent").map(HexFormat.of()::parseHex).toList();
    if (sent.size() != expected) {
      throw new RunFailedException(
          "a C program sent " + sent.size() + " of " + expected + " readings");
    }
    return sent;
  }

  private Stream<String> words(String name) {
    return lines.stream()
        .filter(line -> line.startsWith(name + " "))
        .map(line -> line.substring(name.length() + 1));
  }
}
