package io.secstream.cli.internal.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.secstream.schema.InvalidReadingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Takes the values of some keys from JSON objects, as text, so that numbers stay exact. */
final class JsonObjects {
  static final int MAX_DEPTH = 64;

  /** Python writes NaN. It should cost a row only if a field reads it and has no such mark. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNameLength(Lines.MAX_CHARS)
                  .maxNumberLength(Lines.MAX_CHARS)
                  .build())
          .build();

  private final List<String> keys;

  /** The keys are as {@link Header#key} gives them. A point leads into an inner object. */
  JsonObjects(List<String> keys) {
    this.keys = keys;
  }

  /**
   * One cell for each key, empty for null and for a key that is absent. There are no cells if the
   * line holds no value under any key.
   *
   * @throws InvalidReadingException if the line is not one object, or a key has no single value
   */
  List<String> cellsOf(String line, Consumer<String> keysSeen) {
    if (line.isEmpty()) {
      return List.of();
    }
    try (JsonParser parser = JSON.createParser(line)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new InvalidReadingException("the line is not a JSON object; write {\"key\": value}");
      }
      String[] cells = new String[keys.size()];
      boolean hasValues = readObject(parser, "", cells, keysSeen);
      if (parser.currentLocation().getCharOffset() < line.length()) {
        throw new InvalidReadingException(
            "text follows the JSON object; put one object on each line, with no comma after it");
      }
      return hasValues
          ? Arrays.stream(cells).map(cell -> cell == null ? "" : cell).toList()
          : List.of();
    } catch (StreamConstraintsException e) {
      throw new InvalidReadingException("the JSON is nested more than " + MAX_DEPTH + " deep");
    } catch (JsonProcessingException e) {
      throw new InvalidReadingException(describe(e, line));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The keys and paths that lead to single values; none if the line is not a JSON object. */
  static List<String> pathsToValues(String line) {
    List<String> paths = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(Cells.unpadded(line))) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        addPaths(parser, "", paths);
      }
      return paths;
    } catch (JsonProcessingException e) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void addPaths(JsonParser parser, String path, List<String> paths)
      throws IOException {
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = path + Cells.unpadded(parser.currentName());
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_OBJECT) {
        addPaths(parser, name + ".", paths);
      } else if (token == JsonToken.START_ARRAY) {
        parser.skipChildren();
      } else if (token != JsonToken.VALUE_NULL) {
        paths.add(name);
      }
    }
  }

  /** Returns whether the object has any value that is not empty. */
  private boolean readObject(
      JsonParser parser, String path, String[] cells, Consumer<String> keysSeen)
      throws IOException {
    boolean hasValues = false;
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = path + Cells.unpadded(parser.currentName());
      String key = Header.key(name);
      keysSeen.accept(name);
      JsonToken token = parser.nextToken();
      int index = keys.indexOf(key);
      if (index >= 0) {
        if (cells[index] != null) {
          throw new InvalidReadingException(
              "the key " + Cells.quoted(name) + " occurs twice; remove one");
        }
        cells[index] = cellOf(parser, name);
        hasValues |= !cells[index].isEmpty();
      } else if (token == JsonToken.START_OBJECT && leadsToKey(key + ".")) {
        hasValues |= readObject(parser, name + ".", cells, keysSeen);
      } else {
        hasValues |= token.isStructStart() || !textOf(parser).isEmpty();
        parser.skipChildren();
      }
    }
    return hasValues;
  }

  private boolean leadsToKey(String path) {
    return keys.stream().anyMatch(key -> key.startsWith(path));
  }

  private static String cellOf(JsonParser parser, String name) throws IOException {
    if (parser.currentToken().isStructStart()) {
      throw new InvalidReadingException(
          ("the key %s holds an array or object; give one value, or set the field's `column` to a"
                  + " path like outer.inner")
              .formatted(Cells.quoted(name)));
    }
    String cell = textOf(parser);
    if (!UTF_8.newEncoder().canEncode(cell)) {
      throw new InvalidReadingException(
          "the key " + Cells.quoted(name) + " holds half of a surrogate pair; correct its \\u");
    }
    return cell;
  }

  private static String textOf(JsonParser parser) throws IOException {
    String text = parser.currentToken() == JsonToken.VALUE_NULL ? "" : parser.getText();
    return Cells.unpadded(text).isEmpty() ? "" : text;
  }

  /** Jackson's own messages name its settings, which mean nothing to a user. */
  private static String describe(JsonProcessingException failure, String line) {
    JsonLocation place = failure.getLocation();
    return place == null || place.getCharOffset() >= line.length()
        ? "the line is cut short: its JSON does not end"
        : "the line is not valid JSON near character %d; correct it"
            .formatted(place.getCharOffset() + 1);
  }
}
