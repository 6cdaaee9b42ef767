package io.secstream.cli.internal.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UInt64Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * Every byte under a folder, to be searched for a value in each form that it might be stored in.
 */
final class StoredBytes {
  /** By file name, one character for each byte. */
  private final Map<String, String> contents = new TreeMap<>();

  StoredBytes(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString();
        contents.put(name, name + characters(unpacked(Files.readAllBytes(file))));
      }
    }
  }

  List<String> filesWithText(String text) {
    return filesWithAny(
        Stream.concat(
            spellings(text.getBytes(UTF_8)), Stream.of(characters(text.getBytes(UTF_16BE)))));
  }

  List<String> filesWithBytes(byte[] secret) {
    return filesWithAny(
        Stream.concat(spellings(secret), Stream.of(new BigInteger(1, secret).toString())));
  }

  /** As text, and its digits in either byte order and as either kind of varint. */
  List<String> filesWithNumber(BigDecimal number) {
    long digits = number.unscaledValue().longValueExact();
    byte[] bigEndian = number.unscaledValue().toByteArray();
    byte[] littleEndian =
        Arrays.copyOf(
            ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(digits).array(),
            bigEndian.length);
    return filesWithAny(
        Stream.of(
            number.toPlainString(),
            Long.toString(digits),
            characters(bigEndian),
            characters(littleEndian),
            varint(digits),
            varint(CodedOutputStream.encodeZigZag64(digits))));
  }

  private List<String> filesWithAny(Stream<String> forms) {
    List<String> sought = forms.toList();
    return contents.keySet().stream()
        .filter(name -> sought.stream().anyMatch(contents.get(name)::contains))
        .toList();
  }

  /** Raw, in hexadecimal, and in Base64 at each of its three alignments. */
  private static Stream<String> spellings(byte[] bytes) {
    String hex = HexFormat.of().formatHex(bytes);
    return Stream.concat(
        Stream.of(characters(bytes), hex, hex.toUpperCase(Locale.ROOT)),
        IntStream.range(0, 3)
            .mapToObj(skip -> Arrays.copyOfRange(bytes, skip, skip + (bytes.length - skip) / 3 * 3))
            .map(Base64.getEncoder()::encodeToString));
  }

  private static String varint(long value) {
    return UInt64Value.of(value).toByteString().substring(1).toString(ISO_8859_1);
  }

  /** Storm gzips its blobs. */
  private static byte[] unpacked(byte[] bytes) throws IOException {
    if (bytes.length < 2 || bytes[0] != 0x1F || bytes[1] != (byte) 0x8B) {
      return bytes;
    }
    try (InputStream content = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      return content.readAllBytes();
    }
  }

  private static String characters(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}
