package io.secstream.cli.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * Merges jars and class folders into one jar. The same sources give the same bytes. Of two files
 * with one name the first stands, except that lists of service providers are joined.
 */
final class TopologyJar {
  private static final String SERVICES = "META-INF/services/";
  private static final String MANIFEST = "Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n";

  /** What describes only the jar that it came in, and what Storm refuses to find twice. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "META-INF/([^/]+\\.(SF|RSA|DSA|EC)|INDEX\\.LIST)|(.*/)?module-info\\.class"
              + "|(defaults|storm)\\.yaml|.*/");

  /** A zip file holds local times, so this is the same in every zone. */
  private static final long FIXED_TIME =
      LocalDateTime.of(2020, 1, 15, 12, 0)
          .atZone(ZoneId.systemDefault())
          .toInstant()
          .toEpochMilli();

  private final ZipArchiveOutputStream out;
  private final Set<String> written = new HashSet<>();
  private final Map<String, ByteArrayOutputStream> services = new TreeMap<>();

  private TopologyJar(ZipArchiveOutputStream out) {
    this.out = out;
  }

  static void write(List<Path> sources, Path target) throws IOException {
    try (var out = new ZipArchiveOutputStream(target)) {
      new TopologyJar(out).addAll(sources);
    }
  }

  private void addAll(List<Path> sources) throws IOException {
    written.add("META-INF/MANIFEST.MF");
    put("META-INF/MANIFEST.MF", MANIFEST.getBytes(UTF_8));
    for (Path source : sources) {
      if (Files.isDirectory(source)) {
        addFolder(source);
      } else {
        addJar(source);
      }
    }
    for (var service : services.entrySet()) {
      put(service.getKey(), service.getValue().toByteArray());
    }
  }

  private void addFolder(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = folder.relativize(file).toString();
        if (name.startsWith(SERVICES)) {
          addProviders(name, Files.readAllBytes(file));
        } else if (claim(name)) {
          put(name, Files.readAllBytes(file));
        }
      }
    }
  }

  private void addJar(Path jar) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(jar).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntriesInPhysicalOrder())) {
        if (entry.getName().startsWith(SERVICES) && !entry.isDirectory()) {
          try (InputStream providers = zip.getInputStream(entry)) {
            addProviders(entry.getName(), providers.readAllBytes());
          }
        } else if (claim(entry.getName())) {
          // Copied as it is: compressing it all again would take seconds.
          ZipArchiveEntry copy = entryNamed(entry.getName());
          copy.setMethod(entry.getMethod());
          copy.setCrc(entry.getCrc());
          copy.setSize(entry.getSize());
          copy.setCompressedSize(entry.getCompressedSize());
          out.addRawArchiveEntry(copy, zip.getRawInputStream(entry));
        }
      }
    }
  }

  private void addProviders(String name, byte[] providers) {
    ByteArrayOutputStream all =
        services.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
    all.writeBytes(providers);
    all.write('\n');
  }

  private boolean claim(String name) {
    return !LEFT_OUT.matcher(name).matches() && written.add(name);
  }

  private void put(String name, byte[] content) throws IOException {
    out.putArchiveEntry(entryNamed(name));
    out.write(content);
    out.closeArchiveEntry();
  }

  private static ZipArchiveEntry entryNamed(String name) {
    var entry = new ZipArchiveEntry(name);
    entry.setTime(FIXED_TIME);
    return entry;
  }
}
