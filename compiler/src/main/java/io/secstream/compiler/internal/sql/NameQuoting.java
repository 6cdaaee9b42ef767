package io.secstream.compiler.internal.sql;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.ALL;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.AND;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.AS;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.BETWEEN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.BY;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.CASE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.CONCAT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.DISTINCT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.DOT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.ELSE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.EQ;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.FROM;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.GE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.GROUP;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.GT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.HAVING;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.INTERVAL;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.JOIN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.LE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.LT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.MINUS;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.NAMED_ARGUMENT_ASSIGNMENT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.NE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.NE2;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.NOT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.ON;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.OR;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.PERCENT_REMAINDER;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.PLUS;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.QUOTED_IDENTIFIER;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.SELECT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.SEMICOLON;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.SLASH;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.STAR;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.STREAM;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.TABLE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.THEN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.WHEN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.WHERE;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.babel.Token;

/**
 * Makes the app's names usable without quotes. Unquoted, {@code group} would be a syntax error and
 * {@code user} would silently be a function. It changes tokens, not text, so positions stay true.
 */
final class NameQuoting {
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*");

  /** The tokens after which a name may stand. {@code INTERVAL '1' DAY} keeps its keyword. */
  private static final Set<Integer> BEFORE_NAME =
      Set.of(
          SELECT,
          DISTINCT,
          ALL,
          FROM,
          TABLE,
          JOIN,
          ON,
          WHERE,
          BY,
          HAVING,
          AS,
          COMMA,
          LPAREN,
          DOT,
          AND,
          OR,
          NOT,
          CASE,
          WHEN,
          THEN,
          ELSE,
          BETWEEN,
          EQ,
          NE,
          NE2,
          LT,
          LE,
          GT,
          GE,
          PLUS,
          MINUS,
          STAR,
          SLASH,
          PERCENT_REMAINDER,
          CONCAT);

  /** The tokens before which a word is a function, a literal's type or a clause. */
  private static final Set<Integer> AFTER_KEYWORD = Set.of(LPAREN, QUOTED_STRING, BY);

  /** Keywords that stand where a name could. They are names only if the item ends after them. */
  private static final Set<Integer> PREFIXES =
      Set.of(SELECT, DISTINCT, ALL, FROM, TABLE, NOT, CASE, WHEN, INTERVAL, STREAM);

  private static final Set<Integer> ITEM_ENDS =
      Set.of(COMMA, RPAREN, DOT, AS, FROM, GROUP, SEMICOLON, EOF);

  private NameQuoting() {}

  /** Quotes the schema's names and the query's own aliases. The last token is the end of input. */
  static void apply(List<Token> tokens, Collection<String> schemaNames) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(schemaNames);
    for (int i = 1; i < tokens.size(); i++) {
      if (tokens.get(i - 1).kind == AS) {
        names.add(tokens.get(i).image);
      }
    }
    for (int i = 1; i < tokens.size() - 1; i++) {
      Token token = tokens.get(i);
      Token next = tokens.get(i + 1);
      if (!WORD.matcher(token.image).matches()) {
        continue;
      }
      if (next.kind == NAMED_ARGUMENT_ASSIGNMENT) {
        // Calcite's parameters are in capitals, and OFFSET is a keyword as well.
        quote(token, token.image.toUpperCase(Locale.ROOT));
      } else if (names.contains(token.image) && standsAsName(tokens.get(i - 1), token, next)) {
        quote(token, token.image);
      }
    }
  }

  private static void quote(Token token, String name) {
    token.kind = QUOTED_IDENTIFIER;
    token.image = '"' + name + '"';
  }

  private static boolean standsAsName(Token previous, Token word, Token next) {
    return BEFORE_NAME.contains(previous.kind)
        && !AFTER_KEYWORD.contains(next.kind)
        && (!PREFIXES.contains(word.kind) || ITEM_ENDS.contains(next.kind));
  }
}
