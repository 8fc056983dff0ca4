"""The only Streamlit code in the package: what the pages are built from."""
