"""The palette and style sheet of a theme.

A widget picks a look with its `role` property: card, bar, heading, title, muted, error, primary, quiet, link or fold.
"""

from PySide6.QtGui import QColor, QPalette

from evogui.theme import Theme, mix
from evogui.widgets.icons import resource


def palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    text_roles = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    colours = dict.fromkeys(text_roles, theme.text) | {
        role.Base: theme.surface,
        role.AlternateBase: theme.background,
        role.ToolTipBase: theme.surface,
        role.PlaceholderText: theme.muted,
        role.Mid: theme.border,
        role.Highlight: theme.accent,
        role.HighlightedText: theme.surface,
        role.Accent: theme.accent,
        role.Link: theme.accent,
        role.LinkVisited: theme.selection,
    }
    result = QPalette(QColor(theme.surface), QColor(theme.background))
    for name, colour in colours.items():
        result.setColor(name, QColor(colour))
    for name in (*text_roles, role.Accent):
        result.setColor(QPalette.ColorGroup.Disabled, name, QColor(mix(theme.muted, theme.surface, 0.35)))
    return result


def style_sheet(theme: Theme, points: float) -> str:
    """`points` is the size of ordinary text, and every length follows it."""
    surface, border, accent, text, muted = theme.surface, theme.border, theme.accent, theme.text, theme.muted
    hover, tint = mix(surface, text, 0.08), mix(surface, accent, 0.15)
    field, faint = mix(surface, theme.background, 0.6), mix(muted, surface, 0.35)
    gap, mark = round(points / 2), round(points * 1.45)
    return f"""
    QWidget {{ font-size: {points:.1f}pt; }}
    QDialog {{ background: {surface}; }}
    QToolTip {{ background: {surface}; color: {text}; border: 1px solid {border}; padding: {gap}px; }}
    [role=card] {{ background: {surface}; border: 1px solid {border}; border-radius: 10px; }}
    [role=bar] {{ background: {surface}; border: 0 solid {border}; border-bottom-width: 1px; }}
    [role=foot] {{ background: {surface}; border: 0 solid {border}; border-top-width: 1px; }}
    [role=notice] {{ background: {tint}; border: 1px solid {accent}; border-radius: 10px; }}
    [role=row] {{ border: 2px solid transparent; border-radius: 8px; }}
    [role=highlighted] {{ background: {tint}; border: 2px solid {accent}; border-radius: 8px; }}
    [role=waiting] {{ border: 2px dashed {accent}; border-radius: 8px; }}
    [role=title] {{ font-size: {points * 1.25:.1f}pt; font-weight: 600; }}
    [role=heading] {{ font-weight: 600; }}
    [role=muted] {{ color: {muted}; }}
    [role=small] {{ color: {muted}; font-size: {points * 0.9:.1f}pt; }}
    [role=error] {{ color: {theme.danger}; font-size: {points * 0.9:.1f}pt; }}

    QPushButton {{ background: {surface}; color: {text}; border: 1px solid {border}; border-radius: 7px;
                   padding: {gap + 1}px {2 * gap}px; outline: none; }}
    QPushButton[role=quiet], QPushButton[role=fold] {{ background: transparent; border-color: transparent;
                                                       padding: {gap + 1}px {gap + 3}px; }}
    QPushButton[role=fold] {{ text-align: left; font-weight: 600; padding-left: 2px; }}
    QPushButton:hover, QPushButton[role]:hover {{ background: {hover}; }}
    QPushButton:pressed, QPushButton:checked, QPushButton[role=quiet]:checked {{ background: {tint}; }}
    QPushButton:focus, QPushButton[role]:focus {{ border-color: {accent}; }}
    QPushButton:disabled {{ color: {faint}; }}
    QPushButton[role=primary], QPushButton:default {{ background: {accent}; color: {surface}; border-color: {accent}; }}
    QPushButton[role=primary] {{ font-weight: 600; }}
    QPushButton[role=primary]:hover, QPushButton:default:hover {{ background: {mix(accent, text, 0.2)}; }}
    QPushButton[role=primary]:focus, QPushButton:default:focus {{ border-color: {text}; }}
    QPushButton[role=primary]:disabled {{ background: {faint}; border-color: {faint}; }}
    QPushButton[role=link] {{ background: transparent; border-color: transparent; border-radius: 4px; color: {accent};
                              font-size: {points * 0.9:.1f}pt; padding: 0; text-align: left; }}
    QPushButton[role=picture] {{ padding: 1px; border-radius: 4px; }}
    QPushButton[role=link]:disabled {{ color: {muted}; }}
    QPushButton::menu-indicator {{ image: none; width: 0; }}
    QPushButton[role=chooser] {{ background: {field}; font-weight: 600; text-align: left;
                                 padding: {gap + 1}px {mark + gap}px {gap + 1}px {2 * gap + 2}px; }}
    QPushButton[role=chooser]::menu-indicator {{ image: url("{resource("chevron.svg")}"); width: {mark}px;
                                                 height: {mark}px; subcontrol-position: right center; right: {gap}px; }}

    QLineEdit, QPlainTextEdit, QComboBox {{ background: {field}; color: {text}; border: 1px solid {border};
                                            border-radius: 6px; padding: {gap // 2}px {gap}px; }}
    QLineEdit:focus, QPlainTextEdit:focus, QComboBox:focus {{ border-color: {accent}; }}
    QLineEdit[role=draft] {{ border: 1px dashed {accent}; }}
    QLineEdit[role=wrong] {{ border-color: {theme.danger}; }}
    [role=balloon] {{ background: {surface}; color: {theme.danger}; border: 1px solid {theme.danger};
                      border-radius: 6px; padding: {gap}px; }}
    QLineEdit:disabled, QComboBox:disabled {{ color: {faint}; }}
    QComboBox {{ combobox-popup: 0; }}
    QComboBox::drop-down {{ border: none; width: {mark + gap}px; }}
    QComboBox::down-arrow {{ image: url("{resource("chevron.svg")}"); width: {mark}px; height: {mark}px; }}
    QComboBox QAbstractItemView {{ background: {surface}; border: 1px solid {border}; outline: none;
                                   selection-background-color: {tint}; selection-color: {text}; }}
    QCheckBox {{ outline: none; }}
    QCheckBox::indicator {{ width: {mark}px; height: {mark}px; border: 2px solid {faint}; border-radius: 5px; }}
    QCheckBox::indicator:checked {{ background: {accent}; border-color: {accent};
                                    image: url("{resource("tick.svg")}"); }}
    QCheckBox::indicator:focus {{ border-color: {text}; }}
    QCheckBox::indicator:disabled {{ background: {border}; border-color: {border}; }}
    QListWidget {{ background: transparent; border: none; outline: none; }}
    QListWidget::item {{ color: {text}; border: none; border-radius: 6px; padding: {gap}px 0; }}
    QListWidget::item:hover {{ background: {hover}; }}
    QListWidget::item:selected {{ background: {tint}; }}
    QListWidget::item:focus {{ background: {mix(surface, accent, 0.35)}; }}
    QProgressBar {{ background: {border}; border: none; border-radius: 3px; max-height: 6px; color: transparent; }}
    QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}

    QTableView {{ background: {surface}; color: {text}; border: none; outline: none;
                  selection-background-color: {tint}; selection-color: {text}; }}
    QTableView QHeaderView, QTableView QHeaderView::section {{ background: {surface}; color: {muted}; border: none; }}
    QTableView QHeaderView::section {{ border-bottom: 1px solid {border}; padding: {gap // 2}px 3px; }}

    QMenuBar {{ background: {surface}; color: {text}; padding: 2px {gap}px 0; }}
    QMenuBar::item {{ background: transparent; border-radius: 5px; padding: 3px {2 * gap}px; }}
    QMenuBar::item:selected {{ background: {hover}; }}
    QMenu {{ background: {surface}; color: {text}; border: 1px solid {border}; padding: {gap}px; }}
    QMenu::item {{ border-radius: 5px; padding: {gap}px {4 * gap}px {gap}px {2 * gap}px; }}
    QMenu::item:selected {{ background: {tint}; }}
    QMenu::item:disabled {{ color: {faint}; }}
    QMenu::indicator {{ left: {gap}px; }}
    QMenu::separator {{ background: {border}; height: 1px; margin: {gap}px; }}

    QScrollArea, QScrollArea > QWidget > QWidget[role=scrolled] {{ background: transparent; border: none; }}
    QScrollArea > #qt_scrollarea_viewport {{ background: transparent; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 10px; }}
    QScrollBar:horizontal {{ height: 10px; }}
    QScrollBar::handle {{ background: {border}; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 6px; }}
    QScrollBar::handle:hover {{ background: {faint}; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
    """
