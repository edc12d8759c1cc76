from PySide6.QtWidgets import QLineEdit

from app.driving import wrapped_layout_items
from evogui.widgets.basic import column, framed, row
from evogui.widgets.tab_order import tab_in_reading_order


def test_tab_follows_nested_layouts_and_leaves_no_wrapper_that_could_outlive_its_item(prepared_app, qtbot):
    fields = [QLineEdit() for _ in range(5)]
    layout = column(row(fields[3], None, column(fields[0], fields[4])), framed(row(fields[2])))
    qtbot.addWidget(root := framed(layout))
    layout.insertWidget(0, fields[1])
    root.show()
    before = wrapped_layout_items()
    tab_in_reading_order(root)
    assert wrapped_layout_items() == before
    chain = [fields[1]]
    while (following := chain[-1].nextInFocusChain()) is not chain[0]:
        chain.append(following)
    assert [fields.index(each) for each in chain if each in fields] == [1, 3, 0, 4, 2]
