package io.secstream.scheduler.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.storm.thrift.TBase;
import org.apache.storm.thrift.TFieldIdEnum;
import org.apache.storm.thrift.meta_data.FieldMetaData;
import org.jspecify.annotations.Nullable;

/**
 * SHA-256 digests of Storm's settings and Thrift structures that a trip through Nimbus leaves
 * unchanged: neither the order of a map nor the type of a number counts.
 */
public final class Fingerprint {
  private Fingerprint() {}

  static String ofFile(Path file) throws IOException {
    MessageDigest digest = sha256();
    try (InputStream bytes = new DigestInputStream(Files.newInputStream(file), digest)) {
      bytes.transferTo(OutputStream.nullOutputStream());
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  public static String of(@Nullable Object value) {
    if (value == null) {
      return tagged("null", "");
    } else if (value instanceof byte[] bytes) {
      return tagged("bytes", HexFormat.of().formatHex(sha256().digest(bytes)));
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return of(bytes);
    } else if (value instanceof Number number) {
      return tagged("number", new BigDecimal(number.toString()).stripTrailingZeros().toString());
    } else if (value instanceof Map<?, ?> map) {
      return tagged(
          "map",
          concatenated(
              map.entrySet().stream().map(e -> of(e.getKey()) + of(e.getValue())).sorted()));
    } else if (value instanceof Set<?> set) {
      return tagged("set", concatenated(set.stream().map(Fingerprint::of).sorted()));
    } else if (value instanceof List<?> list) {
      return tagged("list", concatenated(list.stream().map(Fingerprint::of)));
    } else if (value instanceof TBase<?, ?> structure) {
      return tagged("structure", of(fieldsOf(structure)));
    }
    return tagged(value.getClass().getName(), value.toString());
  }

  /** By Thrift's own list of fields, so that none can be forgotten. */
  @SuppressWarnings({"unchecked", "rawtypes"})
  private static Map<String, Object> fieldsOf(TBase structure) {
    Map<TFieldIdEnum, ?> declared =
        FieldMetaData.getStructMetaDataMap((Class) structure.getClass());
    Map<String, Object> fields = new HashMap<>();
    for (TFieldIdEnum field : declared.keySet()) {
      if (structure.isSet(field)) {
        fields.put(field.getFieldName(), structure.getFieldValue(field));
      }
    }
    return fields;
  }

  private static String concatenated(Stream<String> digests) {
    return digests.collect(Collectors.joining());
  }

  private static String tagged(String kind, String content) {
    return HexFormat.of().formatHex(sha256().digest((kind + ":" + content).getBytes(UTF_8)));
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
