package io.secstream.cli.internal.cluster;

import io.secstream.cli.internal.embedded.ClusterException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** This JVM's class path, and the parts of it that Storm's workers need. */
final class ClassPath {
  /**
   * A class of each of our modules that workers run. A module is a jar or, in a build, a folder.
   */
  private static final List<String> WORKER_MODULES =
      List.of(
          "io/secstream/runtime/internal/kafka/KafkaAccess.class",
          "io/secstream/protocol/internal/plan/Plan.class",
          "io/secstream/api/SecApp.class",
          "io/secstream/crypto/BackendUnavailableException.class",
          "io/secstream/device/internal/Fleet.class",
          "io/secstream/topologies/internal/smartmeter/SmartMeter.class");

  /** What those modules need, by Maven's artifact ids. */
  private static final List<String> WORKER_LIBRARIES =
      List.of(
          "kafka-clients",
          "lz4-java",
          "snappy-java",
          "zstd-jni",
          "jose4j",
          "protobuf-java",
          "jackson-annotations",
          "jackson-core",
          "jackson-databind",
          "jackson-datatype-jsr310",
          "jedis",
          "redis-authx-core",
          "commons-pool2",
          "json",
          "gson",
          "jna",
          "tink",
          "bcprov-jdk18on");

  /** What Storm's distribution has in {@code lib-worker}, as far as a worker of ours uses it. */
  private static final List<String> STORM_LIBRARIES =
      List.of(
          "storm-client",
          "storm-shaded-deps",
          "slf4j-api",
          "log4j-api",
          "log4j-core",
          "log4j-slf4j2-impl",
          "log4j-over-slf4j",
          "kryo",
          "minlog",
          "reflectasm",
          "objenesis",
          "metrics-core",
          "metrics-jmx",
          "metrics-jvm",
          "jakarta.xml.bind-api");

  private ClassPath() {}

  /** Storm's jars come first, which spares its daemons a search through all the others. */
  static String whole() {
    return join(Stream.concat(jarsOf(STORM_LIBRARIES), entries()).distinct());
  }

  static String ofStormWorker() {
    return join(jarsOf(STORM_LIBRARIES));
  }

  /** What a topology's jar must hold, in a fixed order. */
  static List<Path> ofTopology() {
    return Stream.concat(WORKER_MODULES.stream().map(ClassPath::holderOf), jarsOf(WORKER_LIBRARIES))
        .distinct()
        .toList();
  }

  private static Stream<Path> entries() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath());
  }

  private static Stream<Path> jarsOf(List<String> artifacts) {
    return artifacts.stream().flatMap(artifact -> jarsOf(artifact).stream());
  }

  private static List<Path> jarsOf(String artifact) {
    Pattern name = Pattern.compile(Pattern.quote(artifact) + "-\\d.*\\.jar");
    List<Path> jars =
        entries().filter(jar -> name.matcher(String.valueOf(jar.getFileName())).matches()).toList();
    if (jars.isEmpty()) {
      throw missing(artifact);
    }
    return jars;
  }

  private static Path holderOf(String resource) {
    return entries()
        .filter(entry -> holds(entry, resource))
        .findFirst()
        .orElseThrow(() -> missing(resource));
  }

  private static boolean holds(Path entry, String resource) {
    if (!Files.isRegularFile(entry)) {
      return Files.exists(entry.resolve(resource));
    }
    try (var jar = new ZipFile(entry.toFile())) {
      return jar.getEntry(resource) != null;
    } catch (IOException e) {
      throw new ClusterException("cannot read " + entry, e);
    }
  }

  private static String join(Stream<Path> paths) {
    return paths.map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  private static ClusterException missing(String part) {
    return new ClusterException(
        "workers need "
            + part
            + ", which is not on the class path; start with the secstream command");
  }
}
