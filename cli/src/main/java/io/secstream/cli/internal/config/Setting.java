package io.secstream.cli.internal.config;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.diagnostic.Mends;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A node of the configuration file. Any value may be a password, so no message quotes one. */
final class Setting {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{env:(\\w+)}");

  /** Anything else in a key's place is most likely a key that runs into its value. */
  private static final Pattern KEY = Pattern.compile("[\\w.-]+");

  private static final Pattern VARIABLE_START = Pattern.compile("(?i)\\$\\{\\s*env\\s*:");
  private static final Pattern NOTHING = Pattern.compile("|~|null|Null|NULL");
  private static final int LAST_PORT = 65_535;

  private static final int MAX_DEPTH = 8;

  private record Source(Path file, Function<String, @Nullable String> environment) {}

  private final Source source;
  private final Node node;
  private final String label;
  private final int depth;

  private Setting(Source source, Node node, String label, int depth) {
    this.source = source;
    this.node = node;
    this.label = label;
    this.depth = depth;
    // An alias can make a list that holds itself.
    if (depth > MAX_DEPTH) {
      throw problem("nests more than " + MAX_DEPTH + " levels deep");
    }
  }

  /** Empty for a file with nothing but comments. */
  static Optional<Setting> parse(
      Path file, String text, Function<String, @Nullable String> environment) {
    LoadSettings settings = LoadSettings.builder().setBufferSize(text.length() + 1).build();
    try {
      return new Compose(settings)
          .composeString(text)
          .map(root -> new Setting(new Source(file, environment), root, "the file", 0));
    } catch (YamlEngineException e) {
      // The parser's own words would quote the line.
      Optional<Mark> mark =
          e instanceof MarkedYamlEngineException marked
              ? marked.getProblemMark()
              : Optional.empty();
      throw new UsageException(
          place(file, mark)
              + ": this is not valid YAML; check the indentation and brackets,"
              + " and quote values that hold punctuation");
    }
  }

  /** The entries of a map that may have any key. */
  Map<String, Setting> entries() {
    return entries(List.of());
  }

  /** The entries of a map that may have only the {@code known} keys, if any are given. */
  Map<String, Setting> entries(List<String> known) {
    if (isBlank()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw problem("must be a map, with 'key: value' on each line");
    }
    Map<String, Setting> entries = new LinkedHashMap<>();
    for (NodeTuple pair : mapping.getValue()) {
      Node key = pair.getKeyNode();
      if (!(key instanceof ScalarNode scalar) || !KEY.matcher(scalar.getValue()).matches()) {
        throw problemAt(key, "this is not a key; write 'key: value', with a space after the colon");
      }
      String name = scalar.getValue();
      if (!known.isEmpty() && !known.contains(name)) {
        throw problemAt(key, "unknown key '" + name + "'; " + Mends.choose(name, known));
      }
      String path = depth == 0 ? name : label + "." + name;
      if (entries.put(name, new Setting(source, pair.getValueNode(), path, depth + 1)) != null) {
        throw problemAt(key, path + " is given twice; remove one");
      }
    }
    return entries;
  }

  String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw problem("must be a single value");
    }
    if (isBlank()) {
      throw problem("has no value; give one");
    }
    if (VARIABLE_START.matcher(VARIABLE.matcher(scalar.getValue()).replaceAll("")).find()) {
      throw problem(
          "has a variable that is not written as ${env:NAME}, with only letters, digits and _ in the name");
    }
    return VARIABLE
        .matcher(scalar.getValue())
        .replaceAll(variable -> Matcher.quoteReplacement(valueOf(variable.group(1))));
  }

  /** A list's items. A single value counts as a list of one. */
  List<Setting> items() {
    return node instanceof SequenceNode sequence
        ? sequence.getValue().stream()
            .map(item -> new Setting(source, item, label, depth + 1))
            .toList()
        : List.of(this);
  }

  /** Maps, lists, and scalars as numbers or truth values where they are unquoted and look so. */
  Object typed() {
    if (node instanceof SequenceNode) {
      return items().stream().map(Setting::typed).toList();
    }
    if (node instanceof MappingNode) {
      Map<String, Object> map = new LinkedHashMap<>();
      entries().forEach((key, value) -> map.put(key, value.typed()));
      return map;
    }
    String text = text();
    if (!((ScalarNode) node).isPlain()) {
      return text;
    } else if (text.matches("(?i)true|false")) {
      return Boolean.valueOf(text);
    } else if (text.matches("-?(0|[1-9][0-9]{0,8})")) {
      return Integer.valueOf(text);
    } else if (text.matches("-?[1-9][0-9]{9,17}")) {
      return Long.valueOf(text);
    }
    return text.matches("-?[0-9]+\\.[0-9]+") ? Double.valueOf(text) : text;
  }

  int port() {
    String text = text();
    int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
    if (port < 1 || port > LAST_PORT) {
      throw problem("must be a port, from 1 to 65535");
    }
    return port;
  }

  /** A relative path starts at the file's folder. */
  Path path() {
    String text = text();
    try {
      return text.startsWith("~/")
          ? ConfigOption.home().resolve(text.substring(2))
          : source.file().toAbsolutePath().resolveSibling(text).normalize();
    } catch (InvalidPathException e) {
      throw problem("is not a path");
    }
  }

  /** {@code form} shows one that {@code fits}. */
  URI url(Predicate<URI> fits, String form) {
    String mend = "must be written as " + form;
    try {
      URI url = new URI(text());
      if (url.getHost() == null
          || url.getPort() < 1
          || url.getPort() > LAST_PORT
          || !fits.test(url)) {
        throw problem(mend);
      }
      return url;
    } catch (URISyntaxException e) {
      throw problem(mend);
    }
  }

  private String valueOf(String variable) {
    String value = source.environment().apply(variable);
    if (value == null) {
      throw problem("needs the environment variable " + variable + "; set it");
    }
    return value;
  }

  private boolean isBlank() {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && NOTHING.matcher(scalar.getValue()).matches();
  }

  UsageException problem(String problem) {
    return problemAt(node, label + " " + problem);
  }

  private UsageException problemAt(Node where, String problem) {
    return new UsageException(place(source.file(), where.getStartMark()) + ": " + problem);
  }

  private static String place(Path file, Optional<Mark> mark) {
    return file + mark.map(at -> ":" + (at.getLine() + 1) + ":" + (at.getColumn() + 1)).orElse("");
  }
}
